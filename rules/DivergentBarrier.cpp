#include "rules/Rules.h"
#include "rules/support/Hazards.h"

namespace cudalaunch {

void checkDivergentBarrier(const LaunchContext &launch, Findings &findings) {
  for (const auto &[variant, hazard] : launch.hazards().all()) {
    if (hazard.kind != Hazard::Kind::DivergentBarrier)
      continue;
    const std::string present = threadOf(hazard, hazard.second),
                      absent = threadOf(hazard, hazard.first);
    const auto &iterations = hazard.second.iterations;
    const bool isLater = llvm::any_of(iterations, [](int64_t iteration) { return iteration > 0; });
    reportHazard(findings, *variant, hazard,
                 (hazard.isByData
                      ? llvm::formatv("{0} and {1} test different data on their way to this "
                                      "barrier, so one may wait while the other goes on",
                                      present, absent)
                            .str()
                      : llvm::formatv("{0} waits at this barrier{1}, but {2} goes on without it",
                                      present, isLater ? " in a later iteration" : "", absent)
                            .str()) +
                     "; give the barrier a condition that is the same for the whole block");
  }
}

} // namespace cudalaunch
