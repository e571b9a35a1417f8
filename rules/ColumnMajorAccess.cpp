#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {
namespace {

/// Whether some global access is contiguous along the lanes now, and would suffer from a swap.
bool hasRowWiseAccess(const LaunchContext &launch, int axis) {
  const auto hasManyLanes = [&](const Access &access) {
    const std::optional<Traffic> &traffic =
        launch.traffic().execution(launch.traffic().shape()).trafficOf(access);
    return !traffic || traffic->lanes * traffic->share > kWarpSize / 4.0;
  };
  return llvm::any_of(launch.traffic().sampled().accesses(), [&](const Access &access) {
    return access.space == Space::Global && access.address.uses(usesThread(axis)) &&
           hasManyLanes(access) &&
           access.address.uses(usesThread(launch.traffic().shape().laneAxis())) &&
           !llvm::is_contained(
               llvm::map_range(launch.traffic().uncoalesced(),
                               [](const auto &uncoalesced) { return uncoalesced.access; }),
               &access);
  });
}

std::string remedy(const LaunchContext &launch, const Uncoalescing &uncoalesced) {
  if (!uncoalesced.walkingAxis)
    return "let the lanes share a row and step through it together, or store the array transposed";
  if (hasRowWiseAccess(launch, *uncoalesced.walkingAxis))
    return "other accesses need the lanes as they are, so pass this one through a shared tile";
  return llvm::formatv("swap the roles of threadIdx.{0} and threadIdx.{1}",
                       "xyz"[launch.traffic().shape().laneAxis()], "xyz"[*uncoalesced.walkingAxis]);
}

/// A swap removes the cause, where another block only hides it, so it wins a near tie.
const Candidate *changeFor(const LaunchContext &launch, const UncoalescedAccess &uncoalesced) {
  const bool isAlongY = uncoalesced.cost.walkingAxis == 1;
  const auto isWalkedAlongY = [](const UncoalescedAccess &one) {
    return one.cost.walkingAxis == 1;
  };
  // After a swap, the lanes all read one element of an array that only x indexes.
  if (!isAlongY && (uncoalesced.access->address.uses(usesThread(1)) ||
                    llvm::none_of(launch.traffic().uncoalesced(), isWalkedAlongY)))
    return nullptr;
  const Candidate *swap = bestOf(launch, [&](const Candidate &one) {
    return one.kind == Candidate::Kind::SwapAxes && !(isAlongY && hasRowWiseAccess(launch, 1));
  });
  const Candidate *block = bestOf(launch, changesBlock);
  const bool blockWins =
      block && (!swap ||
                swap->speedup().value_or(1) <
                    (block->measuredSpeedup ? 1 : 0.9) * block->speedup().value_or(1) ||
                (swap->edits.empty() && !block->edits.empty()));
  return blockWins ? block : swap;
}

} // namespace

void checkColumnMajorAccess(const LaunchContext &launch, Findings &findings) {
  for (const UncoalescedAccess &uncoalesced : launch.traffic().uncoalesced()) {
    const Uncoalescing &cost = uncoalesced.cost;
    if (!cost.walkingAxis && !cost.hasWalkingLoop)
      continue;
    const std::string walker =
        cost.walkingAxis ? std::string("threadIdx.") + "xyz"[*cost.walkingAxis] : "a loop";
    const bool mayBeFine = !cost.walkingAxis && uncoalesced.strideIsGuessed &&
                           (stepsOverChannels(*uncoalesced.access) ||
                            mayBeWindow(*uncoalesced.access, launch.traffic().sampled()));
    // Short rows would fill the sectors, and long ones waste only half. No row is one vector long.
    const bool isMild = uncoalesced.access->bytes < 16 && uncoalesced.strideIsGuessed &&
                        cost.excess() <= 2 && launch.block && launch.block->isNarrow() &&
                        !isInSquareMatrix(*uncoalesced.access);
    const Candidate *change = changeFor(launch, uncoalesced);
    PendingFinding &pending = findings.atAccess(
        {slowIf(!cost.hasFewLanes() && !isMild), likelyIf(!mayBeFine)}, uncoalesced,
        llvm::formatv(
            "adjacent lanes are a row ({0} bytes) apart while {1} walks along it: {2}; {3}",
            cost.laneStride, walker, describe(uncoalesced),
            change && change->kind == Candidate::Kind::SwapAxes
                ? "swap the roles of threadIdx.x and threadIdx.y"
                : remedy(launch, cost)));
    recommendRewrite(pending, launch, uncoalesced.access->location, change);
  }
}

} // namespace cudalaunch
