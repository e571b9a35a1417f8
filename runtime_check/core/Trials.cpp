#include "runtime_check/core/Trials.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace cudalaunch::check {
namespace {

constexpr int64_t kMaxThreads = 1024, kMaxDepth = 64, kWarpSize = 32, kMaxBlocksAlongX = INT32_MAX;
/// Programs often warm up on a small problem.
constexpr double kMuchLarger = 4;
/// Each crash or hang costs a run of the program.
constexpr size_t kMaxFailures = 8;
constexpr int kMaxAttempts = 3;

/// The launch that covers the same threads with another block.
Geometry withBlock(const Site &site, const Geometry &original, const Dim3 &block, bool swapAxes) {
  Geometry changed{.block = block, .sharedBytes = original.sharedBytes};
  for (size_t axis = 0; axis < 3; ++axis) {
    const size_t from = swapAxes && axis < 2 ? 1 - axis : axis;
    const int64_t threads = original.grid[from] * original.block[from];
    changed.grid[axis] = site.gridFollowsBlock[from] ? (threads + block[axis] - 1) / block[axis]
                                                     : original.grid[from];
  }
  // Dynamic shared memory that divides among the threads is taken to be theirs.
  const int64_t before = volume(original.block);
  if (!site.tiedBy.empty() && original.sharedBytes % before == 0)
    changed.sharedBytes = original.sharedBytes / before * std::max(before, volume(block));
  return changed;
}

/// A rewritten kernel has other threads, so the linter tells how many it needs.
Geometry rewritten(Geometry geometry, const Candidate &candidate) {
  geometry.block = filledIn(candidate.block, geometry.block);
  int64_t &blocks = geometry.grid[0];
  blocks = candidate.gridFactor ? int64_t(std::ceil(double(blocks) * *candidate.gridFactor))
                                : candidate.grid[0].value_or(blocks);
  return geometry;
}

Geometry geometryOf(const Site &site, const Geometry &original, const Candidate &candidate) {
  if (candidate.isRewrite())
    return candidate.keepsLaunch() ? original : rewritten(original, candidate);
  Geometry geometry = withBlock(site, original, filledIn(candidate.block, original.block),
                                candidate.kind == "swap-axes");
  if (candidate.addedSharedBytes)
    geometry.sharedBytes = std::max<int64_t>(original.sharedBytes + *candidate.addedSharedBytes, 0);
  const bool asLinted = isKnown(site.grid) && filledIn(site.grid, {}) == original.grid;
  if (asLinted || candidate.kind == "grid")
    geometry.grid = filledIn(candidate.grid, geometry.grid);
  return geometry;
}

/// The most threads that a block may have along each axis.
Dim3 reachOf(const Site &site, const Geometry &original) {
  Dim3 reach = {kMaxThreads, kMaxThreads, kMaxDepth};
  for (size_t axis = 1; axis < 3; ++axis)
    if (original.block[axis] == 1 && (original.grid[axis] == 1 || !site.gridFollowsBlock[axis]))
      reach[axis] = 1;
  return reach;
}

std::vector<Dim3> sweepShapes(const Dim3 &reach) {
  const bool flat = reach[1] * reach[2] == 1;
  std::vector<Dim3> shapes;
  for (int64_t z = 1; z <= reach[2]; z *= 2)
    for (int64_t y = 1; y <= reach[1]; y *= 2)
      for (int64_t x = 1; x * y * z <= kMaxThreads; x += flat ? std::min(x, kWarpSize) : x)
        shapes.push_back({x, y, z});
  return shapes;
}

std::vector<Dim3> everyShape(const Dim3 &reach) {
  std::vector<Dim3> shapes;
  for (int64_t z = 1; z <= reach[2]; ++z)
    for (int64_t y = 1; y <= reach[1]; ++y)
      for (int64_t x = 1; x * y * z <= kMaxThreads; ++x)
        shapes.push_back({x, y, z});
  return shapes;
}

std::vector<Dim3> commonShapes(const Dim3 &reach) {
  if (reach[1] == 1)
    return {{128, 1, 1}, {256, 1, 1}, {512, 1, 1}};
  return {{128, 2, 1}, {32, 8, 1}, {16, 16, 1}, {4, 64, 1}};
}

bool covers(const Dim3 &large, const Dim3 &small) {
  return std::ranges::equal(large, small, std::greater_equal());
}

} // namespace

bool isNews(const Journal &journal, int site, const Geometry &geometry) {
  int failures = 0;
  return std::ranges::none_of(journal, [&](const Entry &entry) {
    if (entry.site != site)
      return false;
    if (entry.event != Event::Finished)
      return entry.event == Event::SiteAborted ||
             (entry.event == Event::Failed && ++failures == kMaxAttempts);
    const Geometry &done = entry.replay.trials.front().geometry;
    return done.block == geometry.block &&
           double(volume(geometry.grid)) < kMuchLarger * double(volume(done.grid));
  });
}

int replaysOf(const Journal &journal, const std::string &symbol) {
  return int(std::ranges::count_if(journal, [&](const Entry &entry) {
    return entry.event == Event::Finished && entry.replay.symbol == symbol;
  }));
}

std::vector<Trial> planTrials(const Site &site, const Geometry &original,
                              const Settings &settings) {
  std::vector<Trial> trials = {{.origin = Origin::Program, .geometry = original}};
  if (!site.rebuiltImage.empty())
    trials.push_back({.origin = Origin::Rebuilt, .geometry = original});
  std::set<Geometry> tried = {original};

  for (int i = 0; i < std::ssize(site.candidates); ++i) {
    const Candidate &candidate = site.candidates[i];
    const Geometry geometry = geometryOf(site, original, candidate);
    if (!candidate.changesKernel()) {
      // --block adds its own trial.
      if (geometry == original || (!site.tiedBy.empty() && geometry.block != original.block &&
                                   !settings.sweep && !candidate.addedSharedBytes))
        continue;
      tried.insert(geometry);
    }
    trials.push_back({.origin = Origin::Linter,
                      .candidate = i,
                      .geometry = geometry,
                      .status = candidate.problem.empty() ? Status::Pending : Status::NotRun,
                      .detail = candidate.problem});
    if (candidate.problem.empty() && geometry.grid[0] > kMaxBlocksAlongX) {
      trials.back().status = Status::Refused;
      trials.back().detail = "its grid has " + std::to_string(geometry.grid[0]) +
                             " blocks along x, and the limit is " +
                             std::to_string(kMaxBlocksAlongX);
    }
  }

  const auto addBlocks = [&](Origin origin, const std::vector<Dim3> &blocks) {
    for (const Dim3 &block : blocks) {
      const Geometry geometry = withBlock(site, original, block, false);
      if (tried.insert(geometry).second)
        trials.push_back({.origin = origin, .geometry = geometry});
    }
  };
  const bool nothingProposed = tried.size() == 1;
  addBlocks(Origin::User, settings.blocks);
  if (settings.sweep)
    addBlocks(Origin::Sweep, sweepShapes(reachOf(site, original)));
  else if (nothingProposed && site.tiedBy.empty())
    addBlocks(Origin::Common, commonShapes(reachOf(site, original)));
  if (settings.sweepsEveryShape)
    addBlocks(Origin::FullSweep, everyShape(reachOf(site, original)));
  return trials;
}

void avoidFailures(std::vector<Trial> &trials, const Journal &journal, int site) {
  std::vector<Trial> failures;
  for (const Entry &entry : journal)
    if (entry.event == Event::TrialAborted && entry.site == site)
      failures.push_back(entry.replay.trials.front());

  size_t met = 0;
  for (Trial &trial : trials) {
    const auto same = std::ranges::find_if(failures, [&](const Trial &failure) {
      return failure.origin == trial.origin && failure.candidate == trial.candidate &&
             failure.geometry.block == trial.geometry.block;
    });
    const auto smaller = std::ranges::count_if(failures, [&](const Trial &failure) {
      return covers(trial.geometry.block, failure.geometry.block);
    });
    if (same != failures.end()) {
      ++met;
      trial.status = same->status;
      trial.detail = same->detail;
    } else if (trial.origin >= Origin::Sweep && (smaller >= 2 || met >= kMaxFailures)) {
      trial.status = Status::NotRun;
      trial.detail = smaller >= 2 ? "two smaller blocks failed" : "too many blocks failed";
    }
  }
}

} // namespace cudalaunch::check
