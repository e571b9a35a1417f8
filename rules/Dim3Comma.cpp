#include "rules/Rules.h"

namespace cudalaunch {

void checkDim3Comma(const Subject &launch, Findings &findings) {
  const Launch &written = launch.configuration.launch;
  for (const Oddity &oddity : written.oddities) {
    if (oddity.kind != Oddity::Kind::Comma)
      continue;
    Claim &claim = findings.atLaunch(
        Severity::Warning, Claim::Cause::WrongShape, written,
        llvm::formatv("the {0} is made from ({1}), where the comma operator keeps only the last "
                      "value; write dim3({1})",
                      oddity.part, oddity.text));
    claim.finding.subject = oddity.part;
    claim.finding.related.push_back({oddity.location, "this is one number, not a dim3"});
    std::vector<Edit> edits;
    // One finding tells of both a grid and a block that are written so.
    for (const Oddity &other : written.oddities)
      if (other.kind == Oddity::Kind::Comma &&
          (edits.empty() || edits.back().target != other.source))
        edits.push_back({other.source, "dim3" + other.source.text});
    claim.offer("write dim3(" + oddity.text + ")", std::move(edits));
  }
}

} // namespace cudalaunch
