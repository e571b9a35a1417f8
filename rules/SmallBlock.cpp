#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {
namespace {

constexpr int64_t kSmallishThreads = 96;

void checkUnderOneWarp(const LaunchContext &launch, const Shape &block, Findings &findings) {
  const Shape usual = block.y * block.z > 1 ? Shape{32, 8} : Shape{256};
  recommendBlock(
      findings.atBlock(
          {Impact::Slow, Confidence::Certain},
          llvm::formatv("{0} leaves {1} of the 32 lanes of every warp idle; {2}", describe(block),
                        kWarpSize - block.threads(),
                        useOrRework(launch, "a block of " + bestBlockOr(launch, usual).text()))),
      launch);
}

/// Addresses that depend on data leave no figure. But they count as scattered, and with any grid,
/// so they make a gain look smaller than it is.
bool paysWhateverTheData(const LaunchContext &launch, const Candidate &fewer) {
  constexpr double kClearGain = 2;
  const ConcreteLaunch &concrete = *launch.cost().concrete();
  // A queue of atomics is atomic-contention's cause.
  if (fewer.speedup() || launch.cost().now().bottleneck == Bottleneck::Atomics ||
      launch.cost().workload().guessesTrips || !concrete.uncounted.empty() ||
      !concrete.assumed.empty())
    return false;
  Shape grid = concrete.grid;
  grid.x = fewer.grid[0].value_or(grid.x);
  return launch.cost().now().microseconds >=
         kClearGain * costOf(concrete.workload(concrete.block, grid), launch.needs(), launch.gpu())
                          .microseconds;
}

/// A grid-stride loop can do with fewer blocks of the same size, whoever picked that.
bool checkStridingBlocks(const LaunchContext &launch, const Shape &block, Findings &findings) {
  if ((!launch.gpu().isNamed && !launch.recorded) || launch.traffic().sampled().loops.empty())
    return false;
  const Candidate *grid = bestOf(launch, [&](const Candidate &one) {
    return one.kind == Candidate::Kind::Grid &&
           one.grid[0] < launch.sized().launch.grid[0].known() &&
           (one.speedup() >= launch.leastGain() || paysWhateverTheData(launch, one));
  });
  if (grid)
    recommend(findings.atLaunch(
                  {Impact::Slow}, PendingFinding::Cause::SlowShape, launch.configuration.launch,
                  describe(block) +
                      " does so little that starting and ending blocks takes much of the "
                      "time; launch fewer, and let the grid-stride loop do the rest"),
              launch, grid);
  return grid != nullptr;
}

/// Whatever the kernel does, a recorded time can show that starting its blocks took most of it.
bool ranAtStartingRate(const LaunchContext &launch) {
  constexpr double kMostOfIt = 0.8, kLongMicroseconds = 20;
  const std::optional<double> &recorded = launch.configuration.recordedMicroseconds;
  return recorded >= kLongMicroseconds && launch.cost().concrete() &&
         launch.cost().workload().blocks * launch.gpu().constants.blockStartNs / 1000 >=
             kMostOfIt * recorded.value_or(0);
}

void checkFewWarps(const LaunchContext &launch, const Shape &block, Findings &findings) {
  const std::optional<double> gain = gainOfBestBlock(launch);
  const bool pays =
      gain ? gain >= launch.leastGain() && bestBlockOr(launch, block).threads() > block.threads()
           : launch.bounds().independence().mayChange() && ranAtStartingRate(launch);
  PendingFinding &pending = findings.atBlock(
      {slowIf(pays)},
      llvm::formatv("{0} has only {1} warp{2}, {3}", describe(block), block.warps(),
                    block.warps() == 1 ? "" : "s",
                    pays ? "so the GPU cannot start or hold enough blocks to stay busy"
                         : "but no larger one is known to be safe and clearly faster"));
  recommendBlock(pending, launch);
}

/// Why a larger block is faster, for one that has enough warps by itself. Null if it is unclear.
const char *causeOfLargerGain(const LaunchContext &launch) {
  const Bottleneck bottleneck = launch.cost().now().bottleneck;
  if (bottleneck == Bottleneck::Starting) {
    // Only a recording can show that the data is in L2.
    Workload load = launch.cost().workload();
    load.isCold |= !launch.recorded;
    return costOf(load, launch.needs(), launch.gpu()).bottleneck == bottleneck
               ? " does so little that the GPU cannot start blocks fast enough"
               : nullptr;
  }
  if (bottleneck == Bottleneck::Atomics && launch.cost().workload().barriers > 0)
    return " reduces so few values that the blocks' atomics queue; use a larger one";
  return launch.cost().concrete()->stridesInBlocks()
             ? " leaves each thread a long loop, with too few warps to hide its loads; use a "
               "larger one"
             : nullptr;
}

void checkLargerBlock(const LaunchContext &launch, const Shape &block, Findings &findings) {
  if (clearlyFasterBlock(launch).value_or(block).threads() <= block.threads())
    return;
  if (const char *cause = causeOfLargerGain(launch))
    recommendBlock(findings.atBlock({Impact::Slow}, describe(block) + cause), launch);
}

} // namespace

void checkSmallBlock(const LaunchContext &launch, Findings &findings) {
  if (!launch.block || (launch.isSingleBlock() && launch.block->threads() == 1))
    return;
  const Shape &block = *launch.block;
  if (block.threads() < kWarpSize)
    return checkUnderOneWarp(launch, block, findings);
  if (block.threads() % kWarpSize != 0 || checkStridingBlocks(launch, block, findings))
    return;
  if (block.threads() <= kSmallishThreads && !launch.isSingleBlock())
    checkFewWarps(launch, block, findings);
  else
    checkLargerBlock(launch, block, findings);
}

} // namespace cudalaunch
