// NOLINT comments, in clang-tidy's syntax.
#pragma once

#include "lint/report/Report.h"
#include "lint/report/Sources.h"

#include <set>

namespace cudalaunch {

constexpr const char *kUnusedSuppression = "unused-suppression";
constexpr const char *kUnmatchedSuppression = "unmatched-suppression";

/// One rule, or one pattern, of one comment.
struct Suppression {
  Location comment;
  std::string pattern;
  /// An unmatched NOLINTBEGIN or NOLINTEND covers no line.
  int firstLine = 0, lastLine = 0;
  bool isUsed = false;
};

std::vector<Suppression> readSuppressions(const std::string &file,
                                          llvm::ArrayRef<llvm::StringRef> lines);

class Suppressions {
public:
  Suppressions(const Report &report, SourceLines &sources);

  /// True when a comment covers the finding's own line, one of its accesses, or all its launches.
  bool hide(const Finding &finding);

  /// To be asked after `hide` has seen every finding. Only the comments that name one of `rules`
  /// count, since the others may be clang-tidy's.
  std::vector<Finding> complaints(const std::string &file, const std::set<std::string> &rules,
                                  bool reportsUnused);

private:
  std::vector<Suppression> &in(const std::string &file);
  bool cover(const Location &location, const std::string &rule);

  SourceLines &sources_;
  std::set<std::pair<std::string, int>> launchLines_;
  std::map<std::string, std::vector<Suppression>> files_;
};

} // namespace cudalaunch
