// Turns the options into the settings that Clang's front end runs with.
#pragma once

#include "lint/parse/ParseOptions.h"

#include <clang/Frontend/CompilerInvocation.h>

namespace cudalaunch {

/// They are the same for every file, so the input is the caller's to set.
llvm::Expected<std::unique_ptr<clang::CompilerInvocation>>
invocationFor(const ParseOptions &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

/// The folders that the driver and the toolkit add. The user's own, from -isystem or CPATH, are
/// not among them, since launches and helpers live there too.
std::vector<std::string> libraryFolders(const clang::HeaderSearchOptions &search,
                                        const ParseOptions &options);

} // namespace cudalaunch
