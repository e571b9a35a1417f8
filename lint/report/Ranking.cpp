#include "lint/report/Ranking.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {

std::vector<const Finding *> worstFirst(const Report &report) {
  auto findings = llvm::to_vector_of<const Finding *>(llvm::make_pointer_range(report.findings));
  std::ranges::stable_sort(findings, std::greater(), [](const Finding *finding) {
    // Without a figure, a finding counts as the least gain that is worth a warning.
    constexpr double kLeastGain = 1.2;
    const double saved = 1 - 1 / std::max(finding->speedup().value_or(kLeastGain), 1.0);
    return std::tuple(finding->severity, finding->impact >= Impact::Wrong,
                      finding->timeShare.value_or(0) * saved, saved, finding->cost);
  });
  return {findings.begin(), findings.end()};
}

std::map<const Finding *, size_t> ranksOf(const Report &report) {
  std::map<const Finding *, size_t> ranks;
  for (const Finding *finding : worstFirst(report))
    if (finding->severity != Severity::Note)
      ranks.emplace(finding, ranks.size() + 1);
  return ranks;
}

std::string shareText(double share) {
  return share < 0.01 ? "under 1%" : llvm::formatv("{0:P0}", share).str();
}

std::string worthOf(const Finding &finding) {
  if (!finding.timeShare)
    return "";
  const double speedup = finding.speedup().value_or(1);
  return shareText(*finding.timeShare) + " of GPU time" +
         (speedup > 1.01
              ? llvm::formatv("; this change saves {0} {1:P0} of it",
                              finding.speedupRange && !finding.measuredSpeedup ? "at least"
                                                                               : "about",
                              1 - 1 / speedup)
                    .str()
              : "");
}

std::string messageWithWorth(const Finding &finding) {
  return finding.message + (finding.timeShare ? " (" + worthOf(finding) + ")" : "");
}

void foldCommon(Report &report) {
  std::map<std::tuple<std::string, std::string, Severity, std::string>, size_t> firsts;
  for (Finding &finding : std::exchange(report.findings, {})) {
    const size_t first = finding.isCommon ? firsts
                                                .try_emplace({finding.location.file, finding.rule,
                                                              finding.severity, finding.dedupKey},
                                                             report.findings.size())
                                                .first->second
                                          : report.findings.size();
    if (first == report.findings.size()) {
      report.findings.push_back(std::move(finding));
      continue;
    }
    Finding &kept = report.findings[first];
    kept.related.push_back({finding.location, "here too"});
    llvm::append_range(kept.launches, finding.launches);
    if (!kept.fix || !finding.fix)
      continue;
    for (const Edit &edit : finding.fix->edits)
      if (!llvm::is_contained(kept.fix->edits, edit))
        kept.fix->edits.push_back(edit);
  }
}

} // namespace cudalaunch
