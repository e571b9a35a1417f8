#include "rules/Rules.h"

namespace cudalaunch {

void checkDim3Comma(const LaunchContext &launch, Findings &findings) {
  const Launch &written = launch.configuration.launch;
  for (const SuspiciousConfig &suspicion : written.suspicions) {
    if (suspicion.kind != SuspiciousConfig::Kind::Comma)
      continue;
    PendingFinding &pending = findings.atLaunch(
        {Impact::Wrong, Confidence::Certain}, PendingFinding::Cause::WrongShape, written,
        llvm::formatv("the {0} is made from ({1}), where the comma operator keeps only the last "
                      "value; write dim3({1})",
                      suspicion.part, suspicion.text));
    pending.finding.dedupKey = suspicion.part;
    pending.finding.related.push_back({suspicion.location, "this is one number, not a dim3"});
    std::vector<Edit> edits;
    // One finding tells of both a grid and a block that are written so.
    for (const SuspiciousConfig &other : written.suspicions)
      if (other.kind == SuspiciousConfig::Kind::Comma &&
          (edits.empty() || edits.back().target != other.source))
        edits.push_back({other.source, "dim3" + other.source.text});
    pending.offer("write dim3(" + suspicion.text + ")", std::move(edits));
  }
}

} // namespace cudalaunch
