#include "lint/model/bounds/AccessRange.h"

#include <set>

namespace cudalaunch {
namespace {

constexpr size_t kMaxCorners = 512;

template <class Set>
void multiply(std::vector<Point> &points, const std::set<int64_t> &values, Set set) {
  std::vector<Point> all;
  for (const Point &point : points)
    for (const int64_t value : values)
      if (value >= 0 && all.size() < kMaxCorners)
        set(all.emplace_back(point), value);
  points = std::move(all);
}

/// With `lastTest`, also the iteration whose test ends a loop. What stands before that test runs.
std::vector<Point> cornersOf(Execution &execution, const Context &context, Uses uses,
                             bool lastTest = false) {
  std::vector<Point> points(1);
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t last = (uses & usesBlock(axis)) != 0 ? execution.grid()[axis].value_or(1) - 1 : 0;
    multiply(points, {0, last - 1, last},
             [&](Point &point, int64_t index) { point.block[axis] = index; });
  }
  for (const int64_t loop : context.loops) {
    const Trips trips = execution.tripsOf(loop);
    const int64_t last = trips.isGuess ? 0 : trips.count - 1;
    multiply(
        points, {0, lastTest ? last + 1 : last - 1, last},
        [&](Point &point, int64_t iteration) { point.iterations.emplace_back(loop, iteration); });
  }
  return points;
}

Uses blockAxesOf(const Expr &value) {
  Uses uses = 0;
  for (int axis = 0; axis < 3; ++axis)
    uses |= value.uses(usesBlock(axis)) ? usesBlock(axis) : 0;
  return uses;
}

void extend(AccessRange &range, const Lanes &offsets, LaneMask lanes, int bytes) {
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if (!hasLane(lanes, lane))
      continue;
    range.begin = std::min(range.begin, offsets.values[lane]);
    range.end = std::max(range.end, std::min(offsets.values[lane], INT64_MAX - bytes) + bytes);
  }
}

void visitCorners(Execution &execution, const Context &context, Uses axes,
                  llvm::function_ref<void(const Point &, LaneMask)> visit) {
  for (Point &point : cornersOf(execution, context, axes)) {
    for (point.warp = 0; point.warp < execution.block().warps(); ++point.warp) {
      LaneMask lanes = execution.surelyHolds(context.condition, point);
      for (const auto [id, iteration] : point.iterations) {
        const auto loop = std::ranges::find(execution.kernel().loops, id, &Loop::id);
        if (iteration > 0 && lanes != 0 && loop != execution.kernel().loops.end())
          lanes &= execution.surelyHolds(loop->continues, point.advanced(id, -1)) &
                   execution.surelyHolds(loop->continues, point.advanced(id, -iteration));
      }
      if (lanes != 0)
        visit(point, lanes);
    }
  }
}

} // namespace

void forEachCorner(Execution &execution, const Context &context,
                   llvm::function_ref<void(const Point &, LaneMask)> visit) {
  visitCorners(execution, context, kUsesBlock, visit);
}

std::optional<AccessRange> sureRangeOf(Execution &execution, const Access &access) {
  const Expr offset = offsetOf(access.address);
  if (offset.uses(kUsesData | kUsesLoad | kUsesSize) ||
      access.context.condition.uses(kUsesData | kUsesLoad))
    return std::nullopt;
  AccessRange range;
  visitCorners(execution, access.context,
               blockAxesOf(offset) | blockAxesOf(access.context.condition),
               [&](const Point &point, LaneMask lanes) {
                 const Lanes &offsets = execution.valuesAt(offset, point);
                 extend(range, offsets, lanes & ~offsets.unknown & ~offsets.guessed, access.bytes);
               });
  return range.begin < range.end ? std::optional(range) : std::nullopt;
}

std::optional<AccessRange> widestRangeOf(Execution &execution, const Access &access) {
  const Expr offset = offsetOf(access.address);
  if (offset.uses(kUsesData | kUsesLoad | kUsesSize) ||
      llvm::any_of(access.context.loops, [&](int64_t loop) {
        return offset.uses(kUsesCounter) && execution.tripsOf(loop).isGuess;
      }))
    return std::nullopt;
  AccessRange range;
  std::vector<Point> corners =
      cornersOf(execution, access.context, blockAxesOf(offset), offset.uses(kUsesCounter));
  // The farthest may be among those that were left out.
  if (corners.size() == kMaxCorners)
    return std::nullopt;
  for (Point &point : corners) {
    const bool isInLastTest = llvm::any_of(point.iterations, [&](const auto &one) {
      return one.second == execution.tripsOf(one.first).count;
    });
    for (point.warp = 0; point.warp < execution.block().warps(); ++point.warp) {
      const Lanes offsets = execution.valuesAt(offset, point);
      // An unsigned index wraps around below the edge that a guard keeps.
      LaneMask wrapped = 0;
      for (int lane = 0; lane < kWarpSize; ++lane)
        wrapped |= static_cast<LaneMask>(offsets.values[lane] / access.bytes > INT32_MAX) << lane;
      LaneMask absent = isInLastTest ? kAllLanes : wrapped;
      if (absent != 0)
        absent &= ~execution.mayHold(access.context.condition, point);
      extend(range, offsets, lanesOf(execution.block(), point.warp) & ~offsets.unknown & ~absent,
             access.bytes);
    }
  }
  return range.begin < range.end ? std::optional(range) : std::nullopt;
}

} // namespace cudalaunch
