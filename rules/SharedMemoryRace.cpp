#include "rules/Rules.h"
#include "rules/support/Hazards.h"

namespace cudalaunch {

void checkSharedMemoryRace(const LaunchContext &launch, Findings &findings) {
  using enum Hazard::Kind;
  for (const auto &[variant, hazard] : launch.hazards().all()) {
    if (hazard.kind != StorageReuse && ((hazard.kind != Race && hazard.kind != Collision) ||
                                        hazard.second.access->space != Space::Shared))
      continue;
    const char *remedy = "put __syncthreads() between them";
    if (updatesOneAddress(hazard))
      remedy = "let one thread do it, or use an atomic";
    else if (isInOneStatement(hazard))
      remedy = "read into a variable, and call __syncthreads() before storing";
    reportRace(findings, *variant, hazard, remedy, "__syncthreads()");
  }
}

} // namespace cudalaunch
