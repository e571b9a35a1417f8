// Works out once the parts of expressions that are the same for every thread, block and iteration.
#pragma once

#include "lint/facts/Kernel.h"
#include "lint/model/warp/Guesses.h"
#include "lint/model/warp/LaneArithmetic.h"

namespace cudalaunch {

constexpr Uses kUsesPoint = kUsesThread | kUsesBlock | kUsesCounter;

struct Geometry {
  Shape block;
  Extents grid;
};

struct Folded {
  /// For a node that uses no kUsesPoint, its value; for any other load, the guess at it.
  Lane lane = {};
  /// Equal for two expressions that fold to the same, even of different kernels. A counter is known
  /// by the depth of its loop.
  uint64_t hash = 0;
  /// The innermost loop whose counter it reads, and whether all others enclose that one.
  const Loop *loop = nullptr;
  bool isNested = true;
};

class ConstantFolder {
public:
  /// The loops must outlive this.
  ConstantFolder(llvm::ArrayRef<Loop> loops, Geometry geometry, Guesses::Kind kind)
      : geometry(geometry), guesses(kind), loops_(loops) {}

  const Geometry geometry;
  Guesses guesses;

  Folded operator()(const Expr &value);
  const Loop *loopOf(int64_t id) const;

private:
  Lane leafOf(const Expr &node);
  Folded fold(const Expr &node);

  llvm::ArrayRef<Loop> loops_;
  llvm::DenseMap<uint64_t, Folded> done_;
};

} // namespace cudalaunch
