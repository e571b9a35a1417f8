#include "rules/Rules.h"

namespace cudalaunch {

void checkBankConflict(const LaunchModel &launch, Findings &findings) {
  for (const Costly<Conflict> &conflict : launch.conflicts()) {
    const auto &[worst, laneStride, mayVanish] = conflict.cost;
    const Access &access = *conflict.access;
    std::string remedy = "pad or reorder the array so that the lanes fall into different banks";
    if (mayVanish)
      remedy = "move each lane's elements as one vector, unless the compiler already does";
    else if (laneStride >= 16 * int64_t{access.bytes})
      remedy = llvm::formatv("lanes are {0} elements apart, so pad each row to {1}",
                             laneStride / access.bytes,
                             (laneStride + std::max(access.bytes, 4)) / access.bytes);
    else if (laneStride > access.bytes)
      remedy = llvm::formatv("lanes are {0} bytes apart, so give adjacent lanes adjacent elements",
                             laneStride);
    findings.atAccess(worst.actual >= 4 * worst.ideal && !mayVanish ? Severity::Warning
                                                                    : Severity::Note,
                      conflict,
                      llvm::formatv("{0}-way bank conflict: this shared {1} takes {2}{3} "
                                    "wavefronts where {4} would do; {5}",
                                    figure(conflict.cost.excess()), nameOf(access.kind),
                                    access.context.loops.empty() ? "" : "up to ", worst.actual,
                                    worst.ideal, remedy));
  }
}

} // namespace cudalaunch
