#include "lint/fix/Trials.h"

#include <cmath>
#include <set>

namespace cudalaunch {

int64_t maxThreadsOf(const ConcreteLaunch &concrete, int64_t safeThreads) {
  const Kernel &kernel = concrete.kernel;
  // A kernel of a few lines hardly needs many registers, so a larger block is worth naming.
  constexpr size_t kFewAccesses = 8;
  const bool isSmall = countAccesses(kernel) <= kFewAccesses && kernel.loops.empty();
  if (kernel.maxThreads > 0)
    return kernel.maxThreads;
  return concrete.stridesInBlocks()
             ? kMaxBlockThreads
             : std::max<int64_t>(safeThreads, isSmall || concrete.scalesWithBlock() ? 512 : 0);
}

std::vector<Trial> trialsOf(const ConcreteLaunch &concrete, int64_t maxThreads) {
  // The largest blocks pay only where the grid cannot grow.
  const int64_t most = concrete.stridesInBlocks() ? kMaxBlockThreads : kMaxBlockThreads / 2;
  const auto extentsAlong = [&](int axis) {
    std::set<int64_t> extents{concrete.block[axis]};
    for (int64_t extent = 1; extent <= std::min<int64_t>(kMaxBlockExtents[axis], most); extent *= 2)
      if (axis < 2 || extent < concrete.block.z)
        extents.insert(extent);
    return extents;
  };
  std::vector<Trial> trials;
  for (const int64_t z : extentsAlong(2)) {
    for (const int64_t y : extentsAlong(1)) {
      for (const int64_t x : extentsAlong(0)) {
        const Shape block{x, y, z};
        const int64_t threads = block.threads();
        // Blocks under 128 threads pay only where they spread a small grid over more SMs.
        constexpr int64_t kSmallLaunch = 1 << 19;
        const bool isSmallLaunch =
            concrete.grid.threads() < kSmallLaunch / concrete.block.threads();
        if (threads % kWarpSize != 0 || threads > std::min<int64_t>(maxThreads, most) ||
            threads < (isSmallLaunch || maxThreads < 128 ? kWarpSize : 128))
          continue;
        if (const std::optional<Shape> grid = concrete.gridFor(block))
          trials.push_back(
              {block, *grid, concrete.workload(block, *grid), concrete.isProven(block)});
      }
    }
  }
  return trials;
}

std::vector<std::pair<const Trial *, double>> rank(const std::vector<Trial> &trials,
                                                   int64_t safeThreads, const BlockNeeds &needs,
                                                   const Gpu &gpu) {
  constexpr double kClearlyBetter = 1.15, kWorthDoubt = 1.1;
  std::vector<std::pair<const Trial *, double>> ranking;
  double bestSafe = HUGE_VAL, bestAsWritten = HUGE_VAL;
  for (const Trial &trial : trials) {
    ranking.emplace_back(&trial, costOf(trial.workload, needs, gpu).microseconds);
    if (trial.block.threads() <= safeThreads)
      bestSafe = std::min(bestSafe, ranking.back().second);
    if (trial.isProven)
      bestAsWritten = std::min(bestAsWritten, ranking.back().second);
  }
  std::erase_if(ranking, [&](const auto &entry) {
    return !std::isfinite(entry.second) ||
           (entry.first->block.threads() > safeThreads &&
            entry.second * kClearlyBetter > bestSafe) ||
           (!entry.first->isProven && entry.second * kWorthDoubt > bestAsWritten);
  });
  std::ranges::stable_sort(
      ranking, {}, [](const auto &entry) { return rankOf(entry.first->block, entry.second); });
  return ranking;
}

} // namespace cudalaunch
