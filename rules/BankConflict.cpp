#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {
namespace {

std::string remedy(const LaunchContext &launch, const Access &access, const Conflict &conflict) {
  const int64_t apart = conflict.laneStride;
  if (conflict.mayVanish)
    return "move each lane's elements as one vector, unless the compiler already does";
  const bool isRowApart = apart >= 16 * int64_t{access.bytes};
  if (isRowApart && conflict.padding) {
    const auto array =
        std::ranges::find(launch.kernel().sharedArrays, rootOf(access.address), &SharedArray::root);
    const bool isOneRow = array != launch.kernel().sharedArrays.end() &&
                          array->columns * array->elementBytes == apart;
    // A vector may span several of the array's elements.
    const int64_t element = array != launch.kernel().sharedArrays.end() &&
                                    array->elementBytes > 0 &&
                                    access.bytes % array->elementBytes == 0
                                ? array->elementBytes
                                : access.bytes;
    return llvm::formatv(
        isOneRow ? "lanes are {0} elements apart, so pad each row to {1}"
                 : "lanes are {0} elements apart, so pad the array until they are {1} apart",
        apart / element, (apart + *conflict.padding) / element);
  }
  if (apart > access.bytes && !isRowApart)
    return llvm::formatv("lanes are {0} bytes apart, so give adjacent lanes adjacent elements",
                         apart);
  return "pad or reorder the array so that the lanes fall into different banks";
}

bool isBoundByArithmetic(const LaunchContext &launch) {
  return launch.cost().concrete() && launch.cost().workload().unknownReason.empty() &&
         launch.cost().now().bottleneck == Bottleneck::Issue;
}

} // namespace

void checkBankConflict(const LaunchContext &launch, Findings &findings) {
  // Other work then hides the conflict. An assumed size does not excuse a severe one.
  constexpr double kLeastGain = 1.1, kLeastGainIfSevere = 1.05, kSevere = 16;
  for (const AccessCost<Conflict> &conflict : launch.traffic().conflicts()) {
    const Conflict &cost = conflict.cost;
    const Access &access = *conflict.access;
    const Candidate *padding = bestOf(launch, [&](const Candidate &one) {
      return one.kind == Candidate::Kind::PadTile && one.array == rootOf(access.address);
    });
    const double least = cost.excess() < kSevere ? kLeastGain : kLeastGainIfSevere;
    const bool gainsLittle = (padding ? padding->predictedSpeedup.value_or(least) < least
                                      : isBoundByArithmetic(launch)) &&
                             (cost.excess() < kSevere || launch.cost().assumptions().empty());
    PendingFinding &pending = findings.atAccess(
        {slowIf(cost.excess() >= launch.settings.thresholds.bankWays && !gainsLittle),
         likelyIf(!cost.mayVanish)},
        conflict,
        llvm::formatv("{0}-way bank conflict: this shared {1} takes {2}{3} wavefronts where {4} "
                      "would do; {5}",
                      figure(cost.excess()), nameOf(access.kind),
                      access.context.loops.empty() ? "" : "up to ", cost.worst.actual,
                      cost.worst.ideal, remedy(launch, access, cost)));
    recommend(pending, launch, padding);
    pending.finding.isCommon = pending.finding.impact == Impact::Minor && !pending.finding.fix;
  }
}

} // namespace cudalaunch
