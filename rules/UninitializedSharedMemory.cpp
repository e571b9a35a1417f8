#include "rules/Rules.h"
#include "rules/support/Hazards.h"

namespace cudalaunch {

void checkUninitializedSharedMemory(const LaunchContext &launch, Findings &findings) {
  for (const auto &[variant, hazard] : launch.hazards().all()) {
    if (hazard.kind != Hazard::Kind::Uninitialized)
      continue;
    PendingFinding &pending = reportHazard(
        findings, *variant, hazard,
        llvm::formatv("{0} reads {1}, which no thread has stored, and the result depends on it; "
                      "shared memory starts with any content, so store it first or guard the read",
                      threadOf(hazard, hazard.second), elementOf(variant->kernel, hazard)));
    pending.point(*hazard.first.point, "the value ends up here");
    for (const Access &access : variant->kernel.accesses())
      if (access.kind == AccessKind::Atomic && rootOf(access.address) == hazard.array)
        pending.point(access, "this updates the array, and does not initialise it");
  }
}

} // namespace cudalaunch
