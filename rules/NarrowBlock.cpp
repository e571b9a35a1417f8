#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

#include <cmath>

namespace cudalaunch {

namespace {

/// For a kernel that would have to be reworked: what moving only that share of its sectors gains.
std::optional<double> gainFromMoving(const LaunchContext &launch, double share) {
  if (!launch.cost().concrete() || !launch.cost().workload().unknownReason.empty())
    return std::nullopt;
  Workload load = launch.cost().workload();
  const double now = launch.cost().now().microseconds;
  for (double *part : {&load.loadLines, &load.loadSectors, &load.firstLines, &load.storeLines})
    *part *= share;
  load.partialSectors = load.partlyUpdatedLines = 0;
  load.passes = std::max(load.requests,
                         load.passes - load.lines / static_cast<double>(launch.block->warps()));
  return now / costOf(load, launch.needs(), launch.gpu()).microseconds;
}

/// Where addresses depend on data there is no figure. But a long launch of many blocks, a quarter
/// of a warp wide, mostly gains from a wider one.
bool isNarrowOverUnknownRows(const LaunchContext &launch) {
  constexpr double kLongMicroseconds = 20;
  return launch.block->x <= kWarpSize / 4 &&
         launch.configuration.recordedMicroseconds >= kLongMicroseconds &&
         launch.traffic().widening() && launch.bounds().independence().mayChange() &&
         launch.cost().concrete() && !gainOfBestBlock(launch) && launch.cost().hasManyWaves() &&
         launch.traffic().uncoalesced().empty();
}

/// Why a wider block is clearly faster, though it moves about as many sectors. Empty if none is.
std::string causeBesideSectors(const LaunchContext &launch) {
  if (isNarrowOverUnknownRows(launch))
    return "each of its accesses may touch as many 128-byte lines";
  const Shape wider = clearlyFasterBlock(launch).value_or(*launch.block);
  if (wider.x <= launch.block->x || wider.threads() > launch.block->threads())
    return "";
  const ConcreteLaunch &concrete = *launch.cost().concrete();
  const Workload &now = launch.cost().workload();
  if (now.partlyUpdatedLines > 0)
    return "neighbouring blocks each read and write a part of one 128-byte line";
  return now.passes >
                 concrete.workload(wider, concrete.gridFor(wider).value_or(concrete.grid)).passes
             ? "its accesses take more passes through L1, where the rows share banks"
             : "each of its accesses touches more 128-byte lines";
}

} // namespace

void checkNarrowBlock(const LaunchContext &launch, Findings &findings) {
  if (!launch.block || !launch.block->isNarrow())
    return;
  const Shape &block = *launch.block;
  const std::string spread =
      llvm::formatv("block {0} spreads each warp over {1} rows", block.text(),
                    std::min(ceilDiv(kWarpSize, block.x), block.y * block.z));
  if (!launch.configuration.kernel) {
    findings.atBlock({Impact::Slow, likelyIf(block.x < 8)},
                     spread +
                         ", which wastes sectors if the kernel, whose definition is not available, "
                         "reads rows along x; put 32 threads along x");
    return;
  }
  const std::optional<Widening> &wider = launch.traffic().widening();
  const bool pays = wider && wider->after <= wider->before * 2 / 3 && wider->usedShare <= 2.0 / 3;
  if (const std::string cause = pays ? "" : causeBesideSectors(launch); !cause.empty())
    return recommendBlock(
        findings.atBlock({Impact::Slow}, spread + ", so " + cause + "; put more threads along x"),
        launch);
  // On a card that was never measured, the sectors count for more than the figure does.
  const double least = launch.leastGain();
  const double enough = launch.gpu().isCalibrated ? least : std::sqrt(least);
  std::optional<double> gain = pays ? gainOfBestBlock(launch) : std::nullopt;
  if (pays && !gain)
    gain = gainFromMoving(launch, wider->after / wider->before);
  PendingFinding &pending =
      pays ? findings.atBlock(
                 {slowIf(gain.value_or(enough) >= enough)},
                 llvm::formatv(
                     "{0}, so only {1:P0} of the bytes moved are used; {2} threads along x would "
                     "move {3:P0} fewer sectors",
                     spread, wider->usedShare, wider->block.x, 1 - wider->after / wider->before))
           : findings.atBlock({Impact::Minor},
                              spread + ", but a wider one would not move a third fewer sectors");
  recommendBlock(pending, launch);
  if (wider)
    for (const Widening::Change &change : wider->changes)
      pending.relate(
          *change.access,
          llvm::formatv("this {0} takes {1} sector{2} a warp, and {3} with 32 threads along x",
                        nameOf(change.access->kind), figure(change.before),
                        figure(change.before) == "1" ? "" : "s", figure(change.after)));
}

} // namespace cudalaunch
