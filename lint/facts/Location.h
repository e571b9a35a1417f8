#pragma once

#include "lint/facts/FileName.h"

#include <cstdint>
#include <string>

namespace cudalaunch {

/// A stretch of a source file. What a macro produces lies where the macro is used.
struct Location {
  /// Absolute, with symbolic links resolved.
  FileName file;
  int line = 0;
  /// In bytes, from 1. A byte-order mark does not count.
  int column = 0;
  int length = 0;

  bool isValid() const { return line != 0; }
  auto operator<=>(const Location &) const = default;
};

/// A stretch of a file with its text, so that it can be edited without an AST.
struct Excerpt {
  Location location;
  /// In bytes from the start of the file, a byte-order mark included.
  int offset = 0;
  std::string text;

  int end() const { return offset + static_cast<int>(text.size()); }
  auto operator<=>(const Excerpt &) const = default;
};

/// A place for a new statement: before `start`, and between the other two.
struct Insertion {
  Excerpt start;
  std::string indentation = {}, separator = " ";
};

/// A location with something to say about it.
struct Remark {
  Location location;
  std::string message;

  auto operator<=>(const Remark &) const = default;
};

} // namespace cudalaunch
