// One operation on the 32 lanes of a warp.
#pragma once

#include "lint/facts/Expr.h"
#include "lint/gpu/Requests.h"

namespace cudalaunch {

/// What every lane holds, where they all hold the same.
struct Lane {
  int64_t value = 0;
  bool isUnknown = false, isGuessed = false;
};

struct Lanes {
  std::array<int64_t, kWarpSize> values = {};
  /// The lanes that have no value, and those whose value rests on a guess.
  LaneMask unknown = 0, guessed = 0;
  bool isUniform = true;

  LaneMask nonZero() const;
};

void setUniform(Lanes &lanes, int64_t value);
void broadcast(Lanes &lanes, const Lane &lane);
/// `threadIdx` along the axis, plus `shift`.
void setThreadIndex(Lanes &lanes, const Shape &block, int64_t warp, int axis, int64_t shift = 0);
/// A node of one or two operands, from their values.
void evaluateOperation(Lanes &out, const Expr &node, const Lanes &a, const Lanes &b);
Lane evaluateOperation(const Expr &node, const Lane &a, const Lane &b);
void evaluateSelect(Lanes &out, const Lanes &condition, const Lanes &a, const Lanes &b);
Lane evaluateSelect(const Lane &condition, const Lane &a, const Lane &b);

/// The lanes of a warp that exist: the last warp of a block may be partial.
LaneMask lanesOf(const Shape &block, int64_t warp);

} // namespace cudalaunch
