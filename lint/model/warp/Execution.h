// A kernel at work under one block shape and one set of guesses: its requests and their cost.
#pragma once

#include "lint/model/warp/Lanes.h"

#include <map>

namespace cudalaunch {

/// An access, averaged over the warps of interior blocks at every alignment.
struct Traffic {
  /// Per request.
  double sectors = 0, lines = 0, wavefronts = 0;
  /// Per warp, for the whole element, which may take several requests.
  double movedBytes = 0, usedBytes = 0, spanBytes = 0, addresses = 0, lanes = 0;
  /// The share of warps and iterations that issue it at all.
  double share = 0;
  Wavefronts worst = {};
  /// The request with the most lanes, or for shared memory the worst one.
  Point example = {};
};

struct Trips {
  int64_t count = 0;
  bool isGuess = false;
};

class Execution {
public:
  /// The kernel must outlive this.
  Execution(const Kernel &kernel, Geometry geometry, Guesses::Kind kind)
      : kernel_(kernel), folder_(kernel.loops, geometry, kind) {}

  const Kernel &kernel() const { return kernel_; }
  const Shape &block() const { return folder_.geometry.block; }
  const Extents &grid() const { return folder_.geometry.grid; }
  /// The indices of a block away from the grid's edges, where there is one.
  std::array<int64_t, 3> interiorBlock(int64_t index) const;

  /// Valid until the next call.
  const Lanes &valuesAt(const Expr &value, const Point &point) {
    return programFor(value).at(point);
  }
  /// The lanes that meet the condition whatever is unknown, and those that may.
  LaneMask surelyHolds(const Expr &condition, const Point &point);
  LaneMask mayHold(const Expr &condition, const Point &point) {
    return programFor(condition, LaneProgram::Role::Guard).mayHoldAt(point);
  }

  /// Nothing if the address depends on data, or no thread gets there.
  const std::optional<Traffic> &trafficOf(const Access &access);
  /// Without lanes if no thread gets there; nothing if an address is not known.
  std::optional<Request> requestAt(const Access &access, const Point &point);
  /// How far the access moves, in bytes, between two points, if all lanes agree.
  std::optional<int64_t> stepBetween(const Access &access, const Point &from, const Point &to);
  Trips tripsOf(int64_t loop);
  /// How often a warp runs through the loops.
  double repeatsOf(const Context &context);
  int64_t guessFor(const Expr &symbol) { return folder_.guesses.valueOf(symbol); }
  bool hasGuessed(const Expr &value) const { return folder_.guesses.has(value); }

private:
  LaneProgram &programFor(const Expr &value, LaneProgram::Role role = LaneProgram::Role::Value);
  Trips countTrips(const Loop &loop, bool trustsGuesses);
  std::optional<Traffic> measure(const Access &access, bool inFirstBlock);
  /// Equal for two accesses that `measure` cannot tell apart, in any kernel.
  std::optional<uint64_t> keyOf(const Access &access);

  const Kernel &kernel_;
  ConstantFolder folder_;
  std::map<std::pair<Expr, LaneProgram::Role>, LaneProgram> programs_;
  std::map<int64_t, Trips> trips_;
  std::map<std::tuple<Expr, Expr, int, int, AccessKind>, std::optional<Traffic>> traffic_;
};

/// For a launch whose block and grid are both known.
inline Execution executionOf(const Kernel &kernel, const Shape &block, const Shape &grid) {
  return {kernel, {block, {grid.x, grid.y, grid.z}}, Guesses::Kind::Aligned};
}

} // namespace cudalaunch
