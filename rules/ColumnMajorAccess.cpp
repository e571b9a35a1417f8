#include "rules/Recommendation.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// Whether some global access is contiguous along the lanes now, and would suffer from a swap.
bool hasRowWiseAccess(const Subject &launch, int axis) {
  return llvm::any_of(launch.kernel.accesses, [&](const Access &access) {
    return access.space == Space::Global && access.address.uses(usesThread(axis)) &&
           access.address.uses(usesThread(launch.shape().laneAxis())) &&
           !llvm::is_contained(
               llvm::map_range(launch.wastes(), [](const auto &waste) { return waste.access; }),
               &access);
  });
}

std::string remedy(const Subject &launch, const Waste &waste) {
  if (!waste.walkingAxis)
    return "let the lanes share a row and step through it together, or store the array transposed";
  if (hasRowWiseAccess(launch, *waste.walkingAxis))
    return "other accesses need the lanes as they are, so pass this one through a shared tile";
  return llvm::formatv("swap the roles of threadIdx.{0} and threadIdx.{1}",
                       "xyz"[launch.shape().laneAxis()], "xyz"[*waste.walkingAxis]);
}

/// A swap removes the cause, where another block only hides it, so it wins a near tie.
const Candidate *changeFor(const Subject &launch, const Costly<Waste> &waste) {
  const bool isAlongY = waste.cost.walkingAxis == 1;
  const auto isWalkedAlongY = [](const Costly<Waste> &one) { return one.cost.walkingAxis == 1; };
  // After a swap, the lanes all read one element of an array that only x indexes.
  if (!isAlongY &&
      (waste.access->address.uses(usesThread(1)) || llvm::none_of(launch.wastes(), isWalkedAlongY)))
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

void checkColumnMajorAccess(const Subject &launch, Findings &findings) {
  for (const Costly<Waste> &waste : launch.wastes()) {
    const Waste &cost = waste.cost;
    if (!cost.walkingAxis && !cost.hasWalkingLoop)
      continue;
    const std::string walker =
        cost.walkingAxis ? std::string("threadIdx.") + "xyz"[*cost.walkingAxis] : "a loop";
    const bool mayBeFine =
        !cost.walkingAxis && waste.strideIsGuessed && mayBeWindow(*waste.access, launch.kernel);
    // Short rows would fill the sectors, and long ones waste only half. No row is one vector long.
    const bool isMild = waste.access->bytes < 16 && waste.strideIsGuessed && cost.excess() <= 2 &&
                        launch.block && launch.block->isNarrow();
    const Candidate *change = changeFor(launch, waste);
    Claim &claim = findings.atAccess(
        cost.hasFewLanes() || mayBeFine || isMild ? Severity::Note : Severity::Warning, waste,
        llvm::formatv(
            "adjacent lanes are a row ({0} bytes) apart while {1} walks along it: {2}; {3}",
            cost.laneStride, walker, describe(waste),
            change && change->kind == Candidate::Kind::SwapAxes
                ? "swap the roles of threadIdx.x and threadIdx.y"
                : remedy(launch, cost)));
    recommend(claim, launch, change);
  }
}

} // namespace cudalaunch
