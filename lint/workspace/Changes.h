// The lines that differ from a git revision.
#pragma once

#include "lint/facts/Location.h"

#include <llvm/Support/Error.h>

#include <map>

namespace cudalaunch {

class Changes {
public:
  /// Compares the working tree that holds `folder` with the commit where it left `revision`.
  /// Untracked files are new throughout.
  static llvm::Expected<Changes> since(const std::string &revision, const std::string &folder);

  bool touch(const std::string &file, int firstLine, int lastLine) const;

private:
  void readDiff(llvm::StringRef diff, const std::string &top);

  /// First and last lines, by file.
  std::multimap<std::string, std::pair<int, int>> ranges_;
};

} // namespace cudalaunch
