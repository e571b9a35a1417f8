#include "lint/analysis/Merge.h"

#include "rules/support/Deduplication.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace cudalaunch {

std::vector<Finding> merged(std::vector<Finding> findings) {
  llvm::stable_sort(findings, [](const Finding &a, const Finding &b) {
    return std::tie(a.severity, a.cost) > std::tie(b.severity, b.cost);
  });
  std::map<std::tuple<std::string, int, std::string, std::string>, Finding> places;
  for (const Finding &finding : findings) {
    const Location &location = finding.location;
    const auto [entry, added] =
        places.try_emplace({location.file, location.line, finding.rule, finding.dedupKey}, finding);
    Finding &kept = entry->second;
    if (added || finding.severity < kept.severity)
      continue;
    if (location != kept.location)
      kept.related.push_back({location, "this access too"});
    llvm::append_range(kept.related, finding.related);
    llvm::append_range(kept.launches, finding.launches);
  }
  std::vector<Finding> result;
  for (auto &[place, finding] : places) {
    std::set<Location> listed;
    std::erase_if(finding.related,
                  [&](const Remark &remark) { return !listed.insert(remark.location).second; });
    // Early enough that the text report does not cut it off.
    constexpr std::ptrdiff_t kShownFirst = 5;
    if (const std::optional<Remark> &remark = finding.recommendation)
      finding.related.insert(
          finding.related.begin() + std::min(std::ssize(finding.related), kShownFirst), *remark);
    llvm::sort(finding.launches);
    finding.launches.erase(llvm::unique(finding.launches), finding.launches.end());
    result.push_back(std::move(finding));
  }
  dropSuperseded(result);
  llvm::stable_sort(result,
                    [](const Finding &a, const Finding &b) { return a.location < b.location; });
  return result;
}

} // namespace cudalaunch
