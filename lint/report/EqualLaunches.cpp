#include "lint/report/EqualLaunches.h"

#include "lint/facts/Encoding.h"

namespace cudalaunch {

void mergeEqualLaunches(Report &report) {
  std::vector<std::vector<size_t>> findings(report.launches.size());
  for (const auto [index, finding] : llvm::enumerate(report.findings))
    for (const size_t launch : finding.launches)
      findings[launch].push_back(index);
  std::map<std::string, size_t> firsts;
  std::vector<size_t> places;
  std::vector<LaunchReport> kept;
  for (auto [launch, own] : llvm::zip(report.launches, findings)) {
    const auto [first, isNew] = firsts.try_emplace(
        encode(launch.location, launch.kernelLocation, launch.grid, launch.block,
               launch.sharedBytes, launch.gaps, launch.timeShare.has_value(), own),
        kept.size());
    places.push_back(first->second);
    if (isNew) {
      kept.push_back(std::move(launch));
      continue;
    }
    LaunchReport &whole = kept[first->second];
    whole.merged.push_back(std::move(launch.kernel));
    if (whole.timeShare)
      *whole.timeShare += launch.timeShare.value_or(0);
  }
  report.launches = std::move(kept);
  for (Finding &finding : report.findings) {
    std::set<size_t> distinct;
    for (const size_t launch : finding.launches)
      distinct.insert(places[launch]);
    finding.launches.assign(distinct.begin(), distinct.end());
  }
}

} // namespace cudalaunch
