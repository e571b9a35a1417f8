// The files as the parser sees them: the disk or the editor's text with launch brackets joined, the
// embedded headers, the precompiled layers, and one virtual include folder that holds every header
// of the project.
#pragma once

#include "lint/parse/ParseOptions.h"
#include "lint/parse/Trace.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace cudalaunch {

/// Searched last. A name under it resolves to the project's nearest file of that name.
constexpr std::string_view kProjectFolder = "/<project>";

/// A precompiled part of a parse.
struct ChainedPch {
  std::string_view ast, record;
  const Trace *trace = nullptr;
  Side side = Side::Host;
};

/// Where the layer of that index appears.
std::string layerPath(size_t index);

/// Nothing that it is given is copied. All that it reads from the disk goes into the tracer.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> sourceFileSystem(const std::string &mainFile,
                                                                 const ParseOptions &options,
                                                                 llvm::ArrayRef<ChainedPch> pchs,
                                                                 Tracer &tracer);

} // namespace cudalaunch
