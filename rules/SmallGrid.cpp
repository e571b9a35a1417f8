
#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {
namespace {

/// Under this, a launch is over before spreading it could gain much. A predicted time is less sure.
constexpr double kHeavyRecordedMicroseconds = 12, kHeavyMicroseconds = 18;
constexpr double kLeastBlockGain = 1.2;
/// From this many waves of blocks on, a short last one costs little.
constexpr int64_t kManyWaves = 4;

double timeWith(const LaunchContext &launch, int64_t blocks) {
  Workload load = launch.cost().workload();
  load.dramBytes *= static_cast<double>(blocks) / load.blocks;
  load.blocks = static_cast<double>(blocks);
  return costOf(load, launch.needs(), launch.gpu()).microseconds;
}

/// How much more work the card would do in the same time with `more` blocks.
double headroom(const LaunchContext &launch, int64_t blocks, int64_t more) {
  return timeWith(launch, blocks) / static_cast<double>(blocks) /
         (timeWith(launch, more) / static_cast<double>(more));
}

std::optional<std::string> shortfallOf(const LaunchContext &launch, int64_t blocks,
                                       int64_t resident) {
  const Gpu &gpu = launch.gpu();
  const int64_t warps = blocks * launch.traffic().shape().warps();
  const int64_t schedulers = int64_t{gpu.sms} * gpu.schedulers;
  const double enough = launch.settings.thresholds.minSpeedup;
  if ((blocks < gpu.sms || warps < schedulers) && headroom(launch, blocks, resident) >= enough)
    return llvm::formatv(
        "{0} block{1} of {2} warp{3} keep{4} at most {5} of the {6} schedulers of {7} "
        "busy; spread the work over at least {8} blocks of 128 threads or more",
        blocks, blocks == 1 ? "" : "s", launch.traffic().shape().warps(),
        launch.traffic().shape().warps() == 1 ? "" : "s", blocks == 1 ? "s" : "",
        std::min(warps, blocks * gpu.schedulers), schedulers, gpu.name, gpu.sms);
  // A wave is one block an SM where they take turns, and as many as fit where they only wait.
  for (const int64_t wave : {int64_t{gpu.sms}, resident}) {
    const int64_t last = blocks % wave;
    if (blocks > wave && last > 0 && last <= wave / 4 &&
        headroom(launch, blocks, blocks - last) >= enough)
      return llvm::formatv("{0} blocks leave a last wave of only {1} on the {2} SMs of {3}; split "
                           "the work into {4} blocks, or into many more",
                           blocks, last, gpu.sms, gpu.name, blocks - last);
  }
  const Candidate *larger =
      blocks < resident
          ? bestOf(
                launch, [](const Candidate &one) { return one.kind == Candidate::Kind::Grid; })
          : nullptr;
  // Without a figure, it takes a launch that is known to be long and leaves most of the GPU empty.
  const bool isPlain = (launch.recorded || launch.cost().concrete()->assumed.empty()) &&
                       kManyWaves * blocks <= resident;
  if (larger && (larger->speedup() ? larger->speedup() >= launch.leastGain() : isPlain))
    return llvm::formatv(
        "{0} blocks are only {1:P0} of those that {2} holds at once, too few to hide "
        "the latency of memory; launch {3} or more",
        blocks, static_cast<double>(blocks) / static_cast<double>(resident), gpu.name, resident);
  return std::nullopt;
}

} // namespace

void checkSmallGrid(const LaunchContext &launch, Findings &findings) {
  const std::optional<Shape> grid = launch.sized().grid();
  const std::optional<Occupancy> occupancy = launch.occupancy();
  if (!grid || !occupancy || launch.traffic().sampled().loops.empty())
    return;
  const int64_t resident = occupancy->blocks * launch.gpu().sms;
  if (grid->x > kManyWaves * resident / (grid->y * grid->z) || !launch.cost().concrete())
    return;
  const int64_t blocks = grid->threads();
  const std::optional<std::string> shortfall = shortfallOf(launch, blocks, resident);
  const std::optional<double> &recorded = launch.configuration.recordedMicroseconds;
  const bool isSure = recorded || (!launch.cost().workload().guessesTrips &&
                                   launch.cost().concrete()->assumed.empty());
  const bool isHeavy = recorded ? *recorded >= kHeavyRecordedMicroseconds
                                : timeWith(launch, blocks) >= kHeavyMicroseconds;
  if (!shortfall || (!isHeavy && (isSure || launch.isSingleBlock())))
    return;
  PendingFinding &pending = findings.atLaunch(
      {Impact::Slow, likelyIf(isSure && launch.gpu().isNamed)}, PendingFinding::Cause::SlowShape,
      launch.configuration.launch,
      *shortfall + (isSure ? "" : " (if its loops are long, which the code does not show)"));
  recommend(pending, launch, bestOf(launch, [&](const Candidate &one) {
              // Another block leaves each thread as much to do, so a small gain is in doubt.
              const double enough = std::max(launch.leastGain(), kLeastBlockGain);
              return (changesBlock(one) && one.speedup().value_or(enough) >= enough) ||
                     one.kind == Candidate::Kind::Grid;
            }));
}

} // namespace cudalaunch
