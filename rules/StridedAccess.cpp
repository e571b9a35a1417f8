#include "rules/Rules.h"

namespace cudalaunch {

void checkStridedAccess(const Subject &launch, Findings &findings) {
  for (const Costly<Waste> &waste : launch.wastes()) {
    const Waste &cost = waste.cost;
    if (cost.sharedUse > 0.5)
      continue;
    const bool mayBeUnitStride =
        waste.strideIsGuessed && (!indexesRows(*waste.access) || hasNamedStep(*waste.access) ||
                                  mayBeWindow(*waste.access, launch.kernel));
    const bool isScattered = cost.laneStride <= waste.access->bytes;
    const char *remedy =
        "give adjacent lanes adjacent elements, with one array for each field if these are records";
    if (isScattered)
      remedy = "give each run at least 32 contiguous bytes";
    else if (cost.laneStride > kRecordBytes)
      remedy = "let the lanes run along a row of the array, or store it transposed";
    findings.atAccess(
        cost.sharedUse <= 1 - launch.settings.thresholds.wastedShare && !mayBeUnitStride &&
                !cost.hasFewLanes()
            ? Severity::Warning
            : Severity::Note,
        waste,
        llvm::formatv(
            "{0}: {1}; {2}",
            isScattered
                ? "the lanes fall into short runs far apart"
                : llvm::formatv("adjacent lanes are {0} bytes apart", cost.laneStride).str(),
            describe(waste), remedy));
  }
}

} // namespace cudalaunch
