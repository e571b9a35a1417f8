#include "lint/model/bounds/BlockIndependence.h"
#include "rules/Rules.h"

namespace cudalaunch {

void checkFrozenLaunchConfig(const LaunchContext &launch, Findings &findings) {
  const Launch &written = launch.configuration.launch;
  for (const SuspiciousConfig &suspicion : written.suspicions) {
    // A grid-stride loop covers every size with any grid.
    const bool isHarmless =
        suspicion.part == "grid" &&
        launch.bounds().independence().axes[0].kind == AxisIndependence::Kind::Strided &&
        written.grid[1].known() && written.grid[2].known();
    if (suspicion.kind == SuspiciousConfig::Kind::Frozen)
      findings
          .atLaunch({isHarmless ? Impact::Minor : Impact::Wrong}, PendingFinding::Cause::WrongShape,
                    written,
                    llvm::formatv("the {0} comes from the static '{1}', which keeps the first "
                                  "call's value for every later size; remove 'static'",
                                  suspicion.part, suspicion.text))
          .finding.related.push_back({suspicion.location, "this is set only once"});
    else if (suspicion.kind == SuspiciousConfig::Kind::Architecture)
      findings.atLaunch(
          {Impact::Wrong}, PendingFinding::Cause::WrongShape, written,
          llvm::formatv("__CUDA_ARCH__ is never defined in host code, so on every GPU "
                        "the {0} is {1}; ask cudaGetDeviceProperties instead",
                        suspicion.part, suspicion.text));
  }
}

} // namespace cudalaunch
