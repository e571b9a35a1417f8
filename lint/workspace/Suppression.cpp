#include "lint/workspace/Suppression.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>

namespace cudalaunch {
namespace {

using llvm::StringRef;

constexpr StringRef kMark = "NOLINT";

bool matches(StringRef pattern, StringRef rule) {
  const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern));
  return glob && glob->match(rule);
}

/// Takes the list off the front of `rest`. No list means every rule.
std::vector<std::string> takePatterns(StringRef &rest) {
  if (!rest.starts_with("(") || !rest.contains(')'))
    return {"*"};
  const auto [list, after] = rest.drop_front().split(')');
  rest = after;
  std::vector<std::string> patterns;
  for (const StringRef pattern : llvm::split(list, ','))
    patterns.push_back(pattern.trim().str());
  return patterns;
}

} // namespace

std::vector<Suppression> readSuppressions(const std::string &file,
                                          llvm::ArrayRef<StringRef> lines) {
  std::vector<Suppression> found;
  std::vector<size_t> open;
  int number = 0;
  for (const StringRef line : lines) {
    ++number;
    for (StringRef rest = line; !(rest = rest.substr(rest.find(kMark))).empty();) {
      const size_t start = line.size() - rest.size();
      const StringRef word = rest.take_while(llvm::isAlpha);
      rest = rest.drop_front(word.size());
      const StringRef kind = word.drop_front(kMark.size());
      if (!llvm::is_contained({"", "NEXTLINE", "BEGIN", "END"}, kind))
        continue;
      for (const std::string &pattern : takePatterns(rest)) {
        const Location comment{file, number, static_cast<int>(start) + 1,
                               static_cast<int>(line.size() - rest.size() - start)};
        const auto begin = std::ranges::find_if(
            open.rbegin(), open.rend(), [&](size_t at) { return found[at].pattern == pattern; });
        if (kind == "END" && begin != open.rend()) {
          found[*begin].firstLine = found[*begin].comment.line;
          found[*begin].lastLine = number;
          open.erase(std::next(begin).base());
          continue;
        }
        if (kind == "BEGIN")
          open.push_back(found.size());
        const int covered = kind == "BEGIN" || kind == "END" ? 0 : number + (kind.empty() ? 0 : 1);
        found.push_back({comment, pattern, covered, covered});
      }
    }
  }
  return found;
}

Suppressions::Suppressions(const Report &report, SourceLines &sources) : sources_(sources) {
  for (const LaunchReport &launch : report.launches)
    launchLines_.emplace(launch.location.file, launch.location.line);
}

std::vector<Suppression> &Suppressions::in(const std::string &file) {
  const auto [entry, added] = files_.try_emplace(file);
  if (added)
    entry->second = readSuppressions(file, sources_.linesOf(file));
  return entry->second;
}

bool Suppressions::cover(const Location &location, const std::string &rule) {
  if (!location.isValid())
    return false;
  // clang-format breaks a long launch between the kernel's name and `<<<`.
  const int first = location.line - (sources_.lineAt(location).ltrim().starts_with("<<<") ? 1 : 0);
  bool covered = false;
  for (Suppression &suppression : in(location.file))
    if (suppression.firstLine != 0 && suppression.firstLine <= location.line &&
        first <= suppression.lastLine && matches(suppression.pattern, rule))
      covered = suppression.isUsed = true;
  return covered;
}

bool Suppressions::hide(const Finding &finding) {
  bool hidden = cover(finding.location, finding.rule);
  hidden |= cover(finding.highlight, finding.rule);
  int launches = 0;
  int hiddenLaunches = 0;
  for (const auto &[location, message] : finding.related) {
    const bool covered = cover(location, finding.rule);
    if (launchLines_.contains({location.file, location.line})) {
      ++launches;
      hiddenLaunches += covered ? 1 : 0;
    } else {
      hidden |= covered;
    }
  }
  return hidden || (launches > 0 && hiddenLaunches == launches);
}

std::vector<Finding> Suppressions::complaints(const std::string &file,
                                              const std::set<std::string> &rules,
                                              bool reportsUnused) {
  std::vector<Finding> findings;
  for (const Suppression &suppression : in(file)) {
    const std::string &rule = suppression.pattern;
    if (!rules.contains(rule))
      continue;
    if (suppression.firstLine == 0)
      findings.push_back({.rule = kUnmatchedSuppression,
                          .impact = Impact::Wrong,
                          .severity = Severity::Warning,
                          .location = suppression.comment,
                          .message = "this comment has no partner that names '" + rule +
                                     "', so it hides nothing"});
    else if (reportsUnused && !suppression.isUsed)
      findings.push_back({.rule = kUnusedSuppression,
                          .impact = Impact::Wrong,
                          .severity = Severity::Warning,
                          .location = suppression.comment,
                          .message = "there is no '" + rule + "' finding here to hide"});
  }
  return findings;
}

} // namespace cudalaunch
