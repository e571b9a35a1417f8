// The user's paths and lines as reports show them.
#pragma once

#include "lint/facts/Location.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cudalaunch {

/// Relative to the working directory when it lies under it.
std::string displayPath(const std::string &path);

/// The way from a folder to a file. Both are absolute.
std::string relativePath(const std::string &path, const std::string &folder);

/// The text with control characters and invalid UTF-8 replaced, so that it cannot drive a terminal.
std::string printable(llvm::StringRef text);

/// As editors count: from 0, and columns in UTF-16 units.
struct Position {
  int line = 0, column = 0;

  auto operator<=>(const Position &) const = default;
};

struct Span {
  Position begin, end;

  auto operator<=>(const Span &) const = default;
};

class SourceLines {
public:
  /// Takes `text` for the file, in place of what is on disk.
  void assume(const std::string &file, llvm::StringRef text);

  /// Without line ends or a byte-order mark. Empty if the file is gone.
  llvm::ArrayRef<llvm::StringRef> linesOf(const std::string &file);
  llvm::StringRef lineAt(const Location &location);

  Span spanOf(const Location &location);
  Span spanOf(const Excerpt &excerpt);

private:
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> buffer;
    std::vector<llvm::StringRef> lines;
  };
  void add(const std::string &file, std::unique_ptr<llvm::MemoryBuffer> buffer);

  llvm::StringMap<File> files_;
};

} // namespace cudalaunch
