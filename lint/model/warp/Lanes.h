// Evaluates an expression for the 32 lanes of one warp.
#pragma once

#include "lint/facts/Facts.h"
#include "lint/gpu/Requests.h"
#include "lint/model/warp/ConstantFolder.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <map>

namespace cudalaunch {

/// One warp at one moment.
struct Point {
  std::array<int64_t, 3> block = {};
  int64_t warp = 0;
  /// Loop ids and their iterations. A loop that is not listed is in its first.
  llvm::SmallVector<std::pair<int64_t, int64_t>, 4> iterations = {};
  /// Added to every lane's threadIdx, to see how an address follows an axis.
  std::array<int64_t, 3> shift = {};

  Point advanced(int64_t loop, int64_t by) const;
};

/// An expression, flattened to be evaluated at many points.
class LaneProgram {
public:
  /// A Proof never takes a guess for a fact, however likely.
  enum class Role : uint8_t { Value, Guard, Proof };

  LaneProgram(const Expr &root, ConstantFolder &folder, Role role);

  /// Valid until the next call.
  const Lanes &at(const Point &point);
  /// For a condition: the lanes of the warp that may meet it. A bound that the code does not show
  /// is taken to be out of reach.
  LaneMask mayHoldAt(const Point &point);

private:
  struct Step {
    Expr node;
    std::array<size_t, 3> operands = {};
    /// Whether it is the same in all lanes, and whether a step that is not reads it.
    bool isUniform = false, isBroadcast = false;
    /// The first holds the result of a uniform step. The second is an index into `lanes_`.
    Lane lane = {};
    size_t result = 0;
  };
  size_t add(const Expr &node, ConstantFolder &folder, llvm::DenseMap<uint64_t, size_t> &indices);
  Lanes &resultOf(size_t step) { return lanes_[steps_[step].result]; }
  void runUniform(Step &step, const Point &point);
  void run(const Step &step, const Point &point);
  void enterWarp(const Point &point);

  Shape block_;
  Role role_;
  std::vector<Step> steps_;
  std::vector<Lanes> lanes_;
  /// The steps that follow the thread alone, and those that follow the block or a loop.
  std::vector<size_t> byThread_, moving_;
  /// Those of the former that others read, and their results for each warp and shift seen.
  std::vector<size_t> kept_;
  std::map<std::pair<int64_t, std::array<int64_t, 3>>, std::vector<Lanes>> warps_;
  std::optional<Point> last_;
};

} // namespace cudalaunch
