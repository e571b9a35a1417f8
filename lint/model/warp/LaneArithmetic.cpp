#include "lint/model/warp/LaneArithmetic.h"

#include "lint/facts/Arithmetic.h"

// The baseline of x86-64 can neither compare nor multiply vectors of 64 bits.
#ifdef __x86_64__
#define VECTORIZED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define VECTORIZED
#endif

namespace cudalaunch {
namespace {

using Values = std::array<int64_t, kWarpSize>;

/// Gives the lanes for which the operation is undefined.
template <Op Which>
[[gnu::always_inline]] inline LaneMask applyToAll(Values &out, Type operand, const Values &a,
                                                  const Values &b) {
  Values results;
  LaneMask undefined = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const std::optional<int64_t> value = applyInteger(Which, operand, a[lane], b[lane]);
    results[lane] = value.value_or(0);
    undefined |= static_cast<LaneMask>(!value) << lane;
  }
  out = results;
  return undefined;
}

/// The operation is chosen once, and not again for each lane.
template <Op... Choices>
[[gnu::always_inline]] inline LaneMask applyOneOf(Op op, Values &out, Type operand, const Values &a,
                                                  const Values &b) {
  return ((op == Choices ? applyToAll<Choices>(out, operand, a, b) : 0) | ...);
}

template <Type Which> [[gnu::always_inline]] inline void wrapTo(Values &values) {
  for (int64_t &value : values)
    value = wrap(value, Which);
}

template <Type... Choices>
[[gnu::always_inline]] inline void wrapToOneOf(Type type, Values &values) {
  ((type == Choices ? wrapTo<Choices>(values) : void()), ...);
}

} // namespace

// With internal linkage, Clang 22 leaves out the inline functions that a clone calls.
namespace vectorized {

/// For a conversion between integers, or an operation on two.
VECTORIZED LaneMask evaluateInteger(Values &out, const Expr &node, const Values &a,
                                    const Lanes &b) {
  using enum Op;
  using enum Type;
  LaneMask undefined = 0;
  int64_t signs = 0;
  const bool isByPowerOfTwo = (node.op() == Div || node.op() == Rem) && b.isUniform &&
                              b.values[0] > 0 && std::has_single_bit<uint64_t>(b.values[0]);
  for (int lane = 0; lane < kWarpSize && isByPowerOfTwo; ++lane)
    signs |= a[lane];
  if (node.op() == Cast) {
    out = a;
  } else if (isByPowerOfTwo && signs >= 0) {
    const int shift = node.op() == Div ? std::countr_zero<uint64_t>(b.values[0]) : 0;
    const int64_t mask = node.op() == Div ? -1 : b.values[0] - 1;
    for (int lane = 0; lane < kWarpSize; ++lane)
      out[lane] = a[lane] >> shift & mask;
  } else {
    undefined =
        applyOneOf<Add, Sub, Mul, Div, Rem, Shl, Shr, Pow, And, Or, Xor, Min, Max, Lt, Le, Eq>(
            node.op(), out, node[0].type(), a, b.values);
  }
  wrapToOneOf<I32, U32, Bool, I8, U8, I16, U16>(node.type(), out);
  return undefined;
}

VECTORIZED LaneMask nonZeroIn(const Values &values) {
  LaneMask mask = 0;
  for (int lane = 0; lane < kWarpSize; ++lane)
    mask |= static_cast<LaneMask>(values[lane] != 0) << lane;
  return mask;
}

VECTORIZED void blend(Values &out, LaneMask taken, const Values &a, const Values &b) {
  Values results;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const int64_t then = a[lane], otherwise = b[lane];
    results[lane] = hasLane(taken, lane) ? then : otherwise;
  }
  out = results;
}

} // namespace vectorized

namespace {

bool isLogical(const Expr &node) {
  return node.type() == Type::Bool && (node.op() == Op::And || node.op() == Op::Or);
}

} // namespace

void setUniform(Lanes &lanes, int64_t value) {
  lanes.values.fill(value);
  lanes.isUniform = true;
}

void broadcast(Lanes &lanes, const Lane &lane) {
  setUniform(lanes, lane.value);
  lanes.unknown = lane.isUnknown ? kAllLanes : 0;
  lanes.guessed = lane.isGuessed ? kAllLanes : 0;
}

void setThreadIndex(Lanes &lanes, const Shape &block, int64_t warp, int axis, int64_t shift) {
  const int64_t below = std::array{int64_t{1}, block.x, block.x * block.y}[axis];
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const int64_t thread = std::min(warp * kWarpSize + lane, block.threads() - 1);
    lanes.values[lane] = static_cast<uint32_t>(thread) / static_cast<uint32_t>(below) %
                             static_cast<uint32_t>(block[axis]) +
                         shift;
  }
  lanes.isUniform = std::ranges::count(lanes.values, lanes.values[0]) == kWarpSize;
}

Lane evaluateOperation(const Expr &node, const Lane &a, const Lane &b) {
  const std::optional<int64_t> value =
      applyOp(node.op(), node.type(), node[0].type(), a.value, b.value);
  const auto settles = [&](const Lane &side) {
    return isLogical(node) && !side.isUnknown && (side.value != 0) == (node.op() == Op::Or);
  };
  return {wrap(value.value_or(0), node.type()),
          (a.isUnknown || b.isUnknown || !value) && !settles(a) && !settles(b),
          (a.isGuessed || b.isGuessed) && (a.isGuessed || !settles(a)) &&
              (b.isGuessed || !settles(b))};
}

void evaluateOperation(Lanes &out, const Expr &node, const Lanes &a, const Lanes &b) {
  const Op op = node.op();
  const Type type = node.type();
  const Type operand = node[0].type();
  out.unknown = a.unknown | b.unknown;
  out.guessed = a.guessed | b.guessed;
  out.isUniform = a.isUniform && b.isUniform;
  if (out.isUniform) {
    const std::optional<int64_t> value = applyOp(op, type, operand, a.values[0], b.values[0]);
    setUniform(out, wrap(value.value_or(0), type));
    out.unknown |= value ? 0 : kAllLanes;
  } else if (op == Op::Not) {
    std::ranges::transform(a.values, out.values.begin(), [](int64_t one) { return one == 0; });
  } else if (operand != Type::Float && type != Type::Float && (op == Op::Cast || op > Op::Load)) {
    out.unknown |= vectorized::evaluateInteger(out.values, node, a.values, b);
  } else {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const std::optional<int64_t> value =
          applyOp(op, type, operand, a.values[lane], b.values[lane]);
      out.values[lane] = value.value_or(0);
      out.unknown |= static_cast<LaneMask>(!value) << lane;
    }
  }
  if (isLogical(node) && (out.unknown | out.guessed) != 0) {
    // One sure operand can settle the result, whatever the other is.
    const auto settling = [&](const Lanes &side) {
      return (op == Op::And ? ~side.nonZero() : side.nonZero()) & ~side.unknown;
    };
    const LaneMask left = settling(a), right = settling(b);
    out.unknown &= ~(left | right);
    out.guessed &= ~((left & ~a.guessed) | (right & ~b.guessed));
  }
}

Lane evaluateSelect(const Lane &condition, const Lane &a, const Lane &b) {
  const Lane &taken = condition.value != 0 ? a : b;
  return {taken.value, condition.isUnknown || taken.isUnknown,
          condition.isGuessed || taken.isGuessed};
}

void evaluateSelect(Lanes &out, const Lanes &condition, const Lanes &a, const Lanes &b) {
  const LaneMask taken = condition.nonZero();
  vectorized::blend(out.values, taken, a.values, b.values);
  out.unknown = condition.unknown | (taken & a.unknown) | (~taken & b.unknown);
  out.guessed = condition.guessed | (taken & a.guessed) | (~taken & b.guessed);
  out.isUniform = condition.isUniform && (taken != 0 ? a : b).isUniform;
}

LaneMask Lanes::nonZero() const {
  if (isUniform)
    return values[0] != 0 ? kAllLanes : 0;
  return vectorized::nonZeroIn(values);
}

LaneMask lanesOf(const Shape &block, int64_t warp) {
  const int64_t count = block.threads() - warp * kWarpSize;
  return count >= kWarpSize ? kAllLanes : (LaneMask{1} << count) - 1;
}

} // namespace cudalaunch
