
#include "lint/gpu/Occupancy.h"
#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {
namespace {

/// A block that leaves this much of an SM empty by its size alone has a free remedy.
constexpr double kBadFit = 0.6, kPoorFit = 0.7;

bool fitsMoreInSmallerBlocks(const LaunchContext &launch) {
  return occupancyOf(launch.gpu().architecture, kWarpSize * 2, launch.needs().registers, 0).warps >
         launch.occupancy().value_or(Occupancy()).warps;
}

std::string causeOf(const LaunchContext &launch, Limiter limiter) {
  const Architecture &architecture = launch.gpu().architecture;
  if (limiter == Limiter::Registers)
    return llvm::formatv("{0} registers a thread; {1}cap them with __launch_bounds__",
                         launch.needs().registers.value_or(0),
                         fitsMoreInSmallerBlocks(launch) ? "use a smaller block, or " : "");
  if (limiter == Limiter::SharedMemory)
    return llvm::formatv("{0} KiB of shared memory a block, of the SM's {1}; use less of it for "
                         "each thread",
                         figure(static_cast<double>(launch.needs().sharedBytes) / 1024),
                         architecture.sharedKibPerSm);
  return llvm::formatv("the block size, as {0} threads divide the SM's {1} badly; use one that "
                       "divides them",
                       launch.traffic().shape().threads(), architecture.threadsPerSm);
}

/// An SM takes the next block only when the last warp of another has ended.
void checkLargeBlock(const LaunchContext &launch, const Occupancy &occupancy, Findings &findings) {
  constexpr int64_t kFewBlocks = 4;
  const Shape &block = launch.traffic().shape();
  if (occupancy.blocks > kFewBlocks || (occupancy.limiter != Limiter::Warps &&
                                        occupancy.share <= launch.settings.thresholds.minOccupancy))
    return;
  // A narrower block gains for another reason.
  if (const Shape best = clearlyFasterBlock(launch).value_or(block);
      best.threads() < block.threads() && best.x >= std::min<int64_t>(block.x, kWarpSize))
    recommendBlock(
        findings.atBlock(
            {Impact::Slow},
            llvm::formatv("an SM of {0} holds only {1} block{2} of {3} threads, and "
                          "their warps idle until the last of a block ends; use a smaller block",
                          launch.gpu().name, occupancy.blocks, occupancy.blocks == 1 ? "" : "s",
                          block.threads())),
        launch);
}

/// Each warp goes through every barrier and shuffle, however few elements it has.
bool checkShortRows(const LaunchContext &launch, Findings &findings) {
  const Shape &block = launch.traffic().shape();
  const bool isShort = clearlyFasterBlock(launch).value_or(block).threads() < block.threads() &&
                       launch.cost().concrete()->stridesInBlocks();
  if (isShort)
    recommendBlock(
        findings.atBlock({Impact::Slow}, describe(block) +
                                             " has so few elements to share that its warps "
                                             "mostly idle or synchronise; use a smaller block"),
        launch);
  return isShort;
}

void checkShare(const LaunchContext &launch, const Occupancy &occupancy, Findings &findings) {
  const Gpu &gpu = launch.gpu();
  const double least = launch.settings.thresholds.minOccupancy;
  const bool isFit = occupancy.limiter == Limiter::Warps;
  if (occupancy.share > (isFit ? kPoorFit : 2 * least))
    return;
  // Many registers for each thread are often the best trade, unless the block wastes some.
  const bool isDeliberate = occupancy.limiter == Limiter::Registers &&
                            (launch.kernel().maxThreads > 0 ||
                             (!fitsMoreInSmallerBlocks(launch) && occupancy.share > least / 2));

  PendingFinding &pending = findings.atBlock(
      {slowIf(occupancy.share <= (isFit ? kBadFit : least) && !isDeliberate),
       likelyIf(gpu.isNamed)},
      llvm::formatv("an SM of {0} holds only {1} of its {2} warps ({3:P0}), limited by {4}",
                    gpu.name, occupancy.warps, gpu.architecture.warpsPerSm(), occupancy.share,
                    causeOf(launch, occupancy.limiter)));
  // Registers and shared memory are a cause of their own, whatever else is said of the block.
  if (!isFit)
    pending.cause = PendingFinding::Cause::Own;
  recommend(pending, launch, bestOf(launch, changesBlock));
}

} // namespace

void checkLowOccupancy(const LaunchContext &launch, Findings &findings) {
  const std::optional<Occupancy> occupancy = launch.occupancy();
  // Too many blocks for an SM is small-block's cause, and none at all is invalid-launch's.
  if (!occupancy || occupancy->blocks == 0 || occupancy->limiter == Limiter::Blocks)
    return;
  const Gpu &gpu = launch.gpu();
  if (const std::optional<Shape> grid = launch.sized().grid();
      grid && grid->x <= occupancy->blocks * gpu.sms / (grid->y * grid->z))
    return;
  checkShare(launch, *occupancy, findings);
  if (!checkShortRows(launch, findings))
    checkLargeBlock(launch, *occupancy, findings);
}

} // namespace cudalaunch
