#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace cudalaunch {

/// Writes the parts to a new file and renames it, so that neither a kill nor a full disk leaves
/// half a file. `llvm::writeToOutput` renames before it sees that the disk is full. A file that is
/// replaced keeps its owner and mode.
llvm::Error writeWholeFile(const std::string &path, llvm::ArrayRef<std::string_view> parts);

} // namespace cudalaunch
