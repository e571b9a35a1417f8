// Asks nvcc what ptxas gives each kernel of a file.
#pragma once

#include "lint/facts/Facts.h"
#include "lint/model/launch/Resources.h"
#include "lint/model/launch/Settings.h"

namespace cudalaunch {

/// By demangled name: nvcc and Clang mangle a kernel with internal linkage differently.
using ResourcesByKernel = std::map<std::string, Resources>;

llvm::Expected<ResourcesByKernel> askPtxas(const std::string &nvcc, const FileFacts &file,
                                           const Settings &settings);

ResourcesByKernel readPtxasLog(llvm::StringRef log);

std::optional<Resources> resourcesOf(const Kernel &kernel, const ResourcesByKernel &all);

} // namespace cudalaunch
