#include "rules/Rules.h"
#include "rules/support/Hazards.h"

namespace cudalaunch {
namespace {

std::string describeMask(const Hazard &hazard) {
  const std::string caller = threadOf(hazard, hazard.second),
                    other = threadOf(hazard, hazard.first);
  if (hazard.kind == Hazard::Kind::UnnamedLane)
    return llvm::formatv(
        "{0} calls {1} with a mask that leaves out its own lane; name every lane that calls it",
        caller, hazard.name);
  if (hazard.kind == Hazard::Kind::ExitedLane)
    return llvm::formatv("{0} uses what {1} reads from {2}, which has returned; let every lane "
                         "stay, with a neutral value",
                         caller, hazard.name, other);
  return llvm::formatv("{0} calls {1} with a mask that names {2}, which {3}; let all lanes call "
                       "it, or name only those that do",
                       caller, hazard.name, other,
                       hazard.isByData ? "tests other data on the way and may not get here"
                                       : "does not get here");
}

} // namespace

void checkWarpSyncAssumption(const LaunchContext &launch, Findings &findings) {
  using enum Hazard::Kind;
  for (const auto &[variant, hazard] : launch.hazards().all())
    if (hazard.kind == WarpRace)
      reportRace(findings, *variant, hazard,
                 std::string("the lanes of a warp need not run in step, so ") +
                     (isInOneStatement(hazard)
                          ? "read into a variable, and call __syncwarp() before and after storing"
                          : "put __syncwarp() between them"),
                 "__syncwarp()");
    else if (hazard.kind == AbsentLane || hazard.kind == UnnamedLane || hazard.kind == ExitedLane)
      reportHazard(findings, *variant, hazard, describeMask(hazard));
}

} // namespace cudalaunch
