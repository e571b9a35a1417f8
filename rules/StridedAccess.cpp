#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {

void checkStridedAccess(const LaunchContext &launch, Findings &findings) {
  for (const UncoalescedAccess &uncoalesced : launch.traffic().uncoalesced()) {
    const Uncoalescing &cost = uncoalesced.cost;
    if (cost.sharedUse > 0.5)
      continue;
    const bool mayBeUnitStride =
        uncoalesced.strideIsGuessed &&
        (!indexesRows(*uncoalesced.access) || hasSamplingStep(*uncoalesced.access) ||
         mayBeWindow(*uncoalesced.access, launch.traffic().sampled()));
    const bool isScattered = cost.laneStride <= uncoalesced.access->bytes;
    const char *remedy =
        "give adjacent lanes adjacent elements, with one array for each field if these are records";
    if (isScattered)
      remedy = "give each run at least 32 contiguous bytes";
    else if (cost.laneStride > kRecordBytes)
      remedy = "let the lanes run along a row of the array, or store it transposed";
    PendingFinding &pending = findings.atAccess(
        {slowIf(cost.sharedUse <= 1 - launch.settings.thresholds.wastedShare &&
                !cost.hasFewLanes()),
         likelyIf(!mayBeUnitStride)},
        uncoalesced,
        llvm::formatv(
            "{0}: {1}; {2}",
            isScattered
                ? "the lanes fall into short runs far apart"
                : llvm::formatv("adjacent lanes are {0} bytes apart", cost.laneStride).str(),
            describe(uncoalesced), remedy));
    if (launch.kernel().outline)
      recommendRewrite(pending, launch, uncoalesced.access->location, nullptr);
  }
}

} // namespace cudalaunch
