#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// Whether some global access is contiguous along the lanes now, and would suffer from a swap.
bool hasRowWiseAccess(const LaunchModel &launch, int axis) {
  return llvm::any_of(launch.kernel.accesses, [&](const Access &access) {
    return access.space == Space::Global && access.address.uses(usesThread(axis)) &&
           access.address.uses(usesThread(launch.shape().laneAxis())) &&
           !llvm::is_contained(
               llvm::map_range(launch.wastes(), [](const auto &waste) { return waste.access; }),
               &access);
  });
}

std::string remedy(const LaunchModel &launch, const Waste &waste) {
  if (!waste.walkingAxis)
    return "let the lanes share a row and step through it together, or store the array transposed";
  if (hasRowWiseAccess(launch, *waste.walkingAxis))
    return "other accesses need the lanes as they are, so pass this one through a shared tile";
  return llvm::formatv("swap the roles of threadIdx.{0} and threadIdx.{1}",
                       "xyz"[launch.shape().laneAxis()], "xyz"[*waste.walkingAxis]);
}

} // namespace

void checkColumnMajorAccess(const LaunchModel &launch, Findings &findings) {
  for (const Costly<Waste> &waste : launch.wastes()) {
    const Waste &cost = waste.cost;
    if (!cost.walkingAxis && !cost.hasWalkingLoop)
      continue;
    const std::string walker =
        cost.walkingAxis ? std::string("threadIdx.") + "xyz"[*cost.walkingAxis] : "a loop";
    const bool mayBeFine =
        !cost.walkingAxis && waste.strideIsGuessed && mayBeWindow(*waste.access, launch.kernel);
    findings.atAccess(
        cost.hasFewLanes() || mayBeFine ? Severity::Note : Severity::Warning, waste,
        llvm::formatv(
            "adjacent lanes are a row ({0} bytes) apart while {1} walks along it: {2}; {3}",
            cost.laneStride, walker, describe(waste), remedy(launch, cost)));
  }
}

} // namespace cudalaunch
