#include "rules/Rules.h"
#include "rules/support/Hazards.h"

namespace cudalaunch {

void checkGlobalMemoryRace(const LaunchContext &launch, Findings &findings) {
  using enum Hazard::Kind;
  for (const auto &[variant, hazard] : launch.hazards().all()) {
    if ((hazard.kind != Race && hazard.kind != Collision) ||
        hazard.second.access->space != Space::Global)
      continue;
    std::string remedy = "write the results to another array";
    if (const Expr other = rootOf(hazard.first.access->address);
        other != hazard.array && !other.name().empty())
      remedy = llvm::formatv("the launch passes the same memory for '{0}' and '{1}'", other.name(),
                             hazard.array.name());
    else if (updatesOneAddress(hazard))
      remedy = "let one thread do it, or use an atomic";
    else if (hazard.first.block != hazard.second.block)
      remedy = "blocks run in any order, so do one of the two in another launch";
    else if (hazard.remedy)
      remedy = "put __syncthreads() between them";
    // Threads that a wrong launch makes repeat each other's work are that launch's fault.
    reportRace(findings, *variant, hazard, remedy,
               updatesOneAddress(hazard) ? "" : "__syncthreads()")
        .cause = PendingFinding::Cause::Risk;
  }
}

} // namespace cudalaunch
