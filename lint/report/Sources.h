// The user's paths and lines as reports show them.
#pragma once

#include "lint/facts/Location.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cudalaunch {

/// Relative to the working directory when it lies under it.
std::string displayPath(const std::string &path);

/// The text with control characters and invalid UTF-8 replaced, so that it cannot drive a terminal.
std::string printable(llvm::StringRef text);

class SourceLines {
public:
  /// Without its line end or byte-order mark. Empty if the file is gone.
  llvm::StringRef lineAt(const Location &location);

private:
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> buffer;
    std::vector<llvm::StringRef> lines;
  };
  llvm::StringMap<File> files_;
};

} // namespace cudalaunch
