#include "lint/model/warp/Optimizations.h"
#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {

namespace {

/// Stores to records of up to this size are mostly merged on their way to L2.
constexpr int64_t kMergedRecordBytes = 20;

bool takesField(const UncoalescedAccess &uncoalesced) {
  const Uncoalescing &cost = uncoalesced.cost;
  return !uncoalesced.strideIsGuessed && !cost.hasFewLanes() &&
         cost.laneStride >= 3 * int64_t{uncoalesced.access->bytes} &&
         cost.laneStride <= kRecordBytes;
}

bool takesRecordInPieces(const UncoalescedAccess &uncoalesced) {
  return uncoalesced.cost.sharedUse > 0.5 && takesField(uncoalesced);
}

/// The model knows the ideal, which a real layout falls short of.
bool pays(const Candidate &split, const LaunchContext &launch) {
  constexpr double kMargin = 1.2;
  return split.speedup() >= kMargin * launch.leastGain();
}

/// The other layout, if a recorded launch would gain by it.
std::optional<Candidate> recordedSplitOf(const UncoalescedAccess &uncoalesced,
                                         const LaunchContext &launch) {
  if (!launch.recorded || !takesField(uncoalesced))
    return std::nullopt;
  const std::optional<Candidate> split = launch.fixes().splitIntoFields(
      {{rootOf(uncoalesced.access->address), uncoalesced.cost.laneStride}});
  return split && pays(*split, launch) ? split : std::nullopt;
}

/// No cache absorbs that, so it needs no figure.
bool storesLongRecord(const UncoalescedAccess &uncoalesced) {
  return takesRecordInPieces(uncoalesced) && uncoalesced.access->kind == AccessKind::Store &&
         uncoalesced.cost.laneStride > kMergedRecordBytes;
}

/// Every byte is used in the end, and the caches absorb the repeats of short records. So only the
/// cost model can tell whether taking the fields one by one is slow.
void checkRecords(const LaunchContext &launch, Findings &findings) {
  RecordSizes records;
  std::vector<const UncoalescedAccess *> firsts;
  for (const UncoalescedAccess &one : launch.traffic().uncoalesced())
    if (takesRecordInPieces(one) &&
        records.emplace(rootOf(one.access->address), one.cost.laneStride).second)
      firsts.push_back(&one);
  const std::optional<Candidate> split =
      records.empty() ? std::nullopt : launch.fixes().splitIntoFields(records);
  if (split ? !pays(*split, launch)
            : !launch.recorded || llvm::none_of(launch.traffic().uncoalesced(), storesLongRecord))
    return;
  // L1 absorbs much of a load, and nothing of a store.
  std::ranges::stable_sort(firsts, std::greater(), [](const UncoalescedAccess *one) {
    return std::pair(one->cost.laneStride, one->access->kind);
  });
  const UncoalescedAccess &worst = *firsts.front();
  const bool isForAliasing = worst.access->kind == AccessKind::Store &&
                             worst.cost.laneStride <= kMergedRecordBytes &&
                             awaitsLoads(*worst.access, launch.traffic().sampled());
  PendingFinding &pending = findings.atAccess(
      {Impact::Slow}, worst,
      llvm::formatv(
          "each lane takes a record of {0} bytes piece by piece: {1}; {2}move it as aligned "
          "vectors, or keep one array for each field",
          worst.cost.laneStride, describe(worst),
          isForAliasing ? "mark the pointers __restrict__ if their arrays never overlap, " : ""));
  for (const UncoalescedAccess *other : llvm::drop_begin(firsts))
    pending.point(*other->access, "this access too");
  recommend(pending, launch, split ? &*split : nullptr);
}

} // namespace

void checkStridedAccess(const LaunchContext &launch, Findings &findings) {
  checkRecords(launch, findings);
  for (const UncoalescedAccess &uncoalesced : launch.traffic().uncoalesced()) {
    const Uncoalescing &cost = uncoalesced.cost;
    if (cost.sharedUse > 0.5)
      continue;
    const bool mayBeUnitStride =
        uncoalesced.strideIsGuessed &&
        ((!indexesRows(*uncoalesced.access) && !isInSquareMatrix(*uncoalesced.access)) ||
         hasSamplingStep(*uncoalesced.access) ||
         (cost.hasWalkingLoop && stepsOverChannels(*uncoalesced.access)) ||
         mayBeWindow(*uncoalesced.access, launch.traffic().sampled()));
    const bool isScattered = cost.laneStride <= uncoalesced.access->bytes;
    const char *remedy =
        "give adjacent lanes adjacent elements, with one array for each field if these are records";
    if (isScattered)
      remedy = "give each run at least 32 contiguous bytes";
    else if (cost.laneStride > kRecordBytes)
      remedy = "let the lanes run along a row of the array, or store it transposed";
    const bool wastesMost = cost.sharedUse <= 1 - launch.settings.thresholds.wastedShare;
    const std::optional<Candidate> split =
        wastesMost ? std::nullopt : recordedSplitOf(uncoalesced, launch);
    PendingFinding &pending = findings.atAccess(
        {slowIf((wastesMost && !cost.hasFewLanes()) || split), likelyIf(!mayBeUnitStride)},
        uncoalesced,
        llvm::formatv(
            "{0}: {1}; {2}",
            isScattered
                ? "the lanes fall into short runs far apart"
                : llvm::formatv("adjacent lanes are {0} bytes apart", cost.laneStride).str(),
            describe(uncoalesced), remedy));
    if (launch.kernel().outline)
      recommendRewrite(pending, launch, uncoalesced.access->location, split ? &*split : nullptr);
    else if (split)
      recommend(pending, launch, &*split);
  }
}

} // namespace cudalaunch
