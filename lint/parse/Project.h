// The source tree around a file: where to find a header that no include path names, and which
// file includes a header that cannot be parsed alone.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <optional>
#include <string>
#include <vector>

#include "lint/support/Paths.h"

namespace cudalaunch {

class Project {
public:
  /// Lists the tree on first use.
  explicit Project(std::string root) : root_(std::move(root)) {}

  /// The file nearest to `from` whose path ends in `spelling`. Backslashes count as slashes, and
  /// letter case decides only between several matches.
  std::optional<std::string> findHeader(llvm::StringRef spelling, llvm::StringRef from);

  /// The `.cu` files that include `file`, directly or through headers, nearest first.
  std::vector<std::string> findIncluders(const std::string &file);

  /// The source files, of any language, in which the name stands as a word of its own or mangled.
  std::vector<std::string> findMentions(llvm::StringRef name);

  /// The other files of the same name.
  std::vector<std::string> findNamesakes(const std::string &file);

  /// The searches call it when they need it.
  void listFiles();

private:
  void readIncludes();

  std::string root_;
  bool listed_ = false;
  /// Both by lower-case file name.
  llvm::StringMap<std::vector<std::string>> files_;
  std::optional<llvm::StringMap<std::vector<std::pair<std::string, std::string>>>> includers_;
};

} // namespace cudalaunch
