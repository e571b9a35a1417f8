#include "rules/support/Deduplication.h"

#include "rules/Rules.h"
#include "rules/support/Triage.h"

namespace cudalaunch {
namespace {

bool supersedes(const Finding &finding, const Finding &other) {
  return findRule(finding.rule)->supersedes == other.rule;
}

bool shareCause(const PendingFinding &earlier, const PendingFinding &later) {
  using Cause = PendingFinding::Cause;
  if (earlier.array && earlier.array == later.array)
    return earlier.finding.rule != later.finding.rule &&
           (later.cause != Cause::Own || earlier.finding.severity >= later.finding.severity);
  if (later.cause == Cause::Own)
    return std::ranges::find_first_of(earlier.accesses, later.accesses) != earlier.accesses.end();
  // A shape that is only perhaps wrong is still slow.
  return (earlier.cause == later.cause && later.cause != Cause::Risk) ||
         (earlier.finding.severity != Severity::Note &&
          (earlier.cause == Cause::WrongShape ||
           (earlier.cause == Cause::WrongGrid && later.cause == Cause::Risk)));
}

} // namespace

std::vector<Finding> deduplicate(const LaunchContext &launch, std::deque<PendingFinding> entries) {
  std::vector<PendingFinding> kept;
  for (PendingFinding &pending : entries) {
    const auto rival = llvm::find_if(
        kept, [&](const PendingFinding &earlier) { return shareCause(earlier, pending); });
    if (rival == kept.end()) {
      kept.push_back(std::move(pending));
    } else if (pending.cause != PendingFinding::Cause::Own) {
      // The more severe finding tells of the cause, with the accesses of both.
      if (pending.finding.severity > rival->finding.severity ||
          (pending.finding.severity == rival->finding.severity &&
           rival->finding.confidence != Confidence::Certain &&
           supersedes(pending.finding, rival->finding)))
        std::swap(pending, *rival);
      llvm::append_range(rival->accesses, pending.accesses);
      if (rival->cause == PendingFinding::Cause::SlowShape)
        llvm::append_range(rival->finding.related, pending.finding.related);
    }
  }
  triageAccesses(launch, kept);
  std::vector<Finding> result;
  result.reserve(kept.size());
  for (PendingFinding &pending : kept)
    result.push_back(std::move(pending.finding));
  return result;
}

void dropSuperseded(std::vector<Finding> &findings) {
  std::map<std::pair<Location, std::string_view>, Severity> told;
  for (const Finding &finding : findings)
    // A finding at a launch is about one of its blocks, and another block is another matter.
    if (const std::string_view other = findRule(finding.rule)->supersedes;
        !other.empty() && finding.dedupKey.empty())
      told[{finding.location, other}] = std::max(told[{finding.location, other}], finding.severity);
  std::erase_if(findings, [&](const Finding &finding) {
    const auto found = told.find({finding.location, finding.rule});
    return found != told.end() && finding.dedupKey.empty() && found->second >= finding.severity;
  });
}

} // namespace cudalaunch
