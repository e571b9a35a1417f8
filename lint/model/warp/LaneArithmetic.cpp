#include "lint/model/warp/LaneArithmetic.h"

#include "lint/facts/Arithmetic.h"

namespace cudalaunch {
namespace {

template <class Operation>
void forEachLane(Lanes &out, const Lanes &a, const Lanes &b, Operation operation) {
  out.isUniform = false;
  LaneMask undefined = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const std::optional<int64_t> value = operation(a.values[lane], b.values[lane]);
    out.values[lane] = value.value_or(0);
    undefined |= static_cast<LaneMask>(!value) << lane;
  }
  out.unknown |= undefined;
}

/// Calls `run` with the choice as a constant, so that it is not made again for each lane.
template <auto... Choices> void dispatch(auto choice, auto run) {
  (void)((choice == Choices && (run.template operator()<Choices>(), true)) || ...);
}

void wrapAll(Lanes &lanes, Type type) {
  using enum Type;
  dispatch<I32, U32, Bool, I8, U8, I16, U16>(type, [&]<Type Which>() {
    for (int64_t &value : lanes.values)
      value = wrap(value, Which);
  });
}

void evaluateInteger(Lanes &out, const Expr &node, const Lanes &a, const Lanes &b) {
  using enum Op;
  dispatch<Add, Sub, Mul, Div, Rem, Shl, Shr, Pow, And, Or, Xor, Min, Max, Lt, Le, Eq>(
      node.op(), [&]<Op Which>() {
        forEachLane(out, a, b, [operand = node[0].type()](int64_t x, int64_t y) {
          return applyInteger(Which, operand, x, y);
        });
      });
  wrapAll(out, node.type());
}

} // namespace

void setUniform(Lanes &lanes, int64_t value) {
  lanes.values.fill(value);
  lanes.isUniform = true;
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

void evaluateOperation(Lanes &out, const Expr &node, const Lanes &a, const Lanes &b) {
  const Op op = node.op();
  const Type type = node.type();
  const Type operand = node[0].type();
  out.unknown = a.unknown | b.unknown;
  out.guessed = a.guessed | b.guessed;
  if (a.isUniform && b.isUniform) {
    const std::optional<int64_t> value = applyOp(op, type, operand, a.values[0], b.values[0]);
    setUniform(out, wrap(value.value_or(0), type));
    out.unknown |= value ? 0 : kAllLanes;
  } else if (op == Op::Cast && operand != Type::Float && type != Type::Float) {
    out = a;
    wrapAll(out, type);
  } else if (node.operands().size() == 1 || operand == Type::Float)
    forEachLane(out, a, b, [&](int64_t x, int64_t y) { return applyOp(op, type, operand, x, y); });
  else
    evaluateInteger(out, node, a, b);
  if (type == Type::Bool && (op == Op::And || op == Op::Or)) {
    // One sure operand can settle the result, whatever the other is.
    const auto settling = [&](const Lanes &side) {
      return (op == Op::And ? ~side.nonZero() : side.nonZero()) & ~side.unknown;
    };
    out.unknown &= ~(settling(a) | settling(b));
    out.guessed &= ~((settling(a) & ~a.guessed) | (settling(b) & ~b.guessed));
  }
}

void evaluateSelect(Lanes &out, const Lanes &condition, const Lanes &a, const Lanes &b) {
  const LaneMask taken = condition.nonZero();
  for (int lane = 0; lane < kWarpSize; ++lane)
    out.values[lane] = (hasLane(taken, lane) ? a : b).values[lane];
  out.unknown = condition.unknown | (taken & a.unknown) | (~taken & b.unknown);
  out.guessed = condition.guessed | (taken & a.guessed) | (~taken & b.guessed);
  out.isUniform = condition.isUniform && (taken != 0 ? a : b).isUniform;
}

LaneMask Lanes::nonZero() const {
  if (isUniform)
    return values[0] != 0 ? kAllLanes : 0;
  LaneMask mask = 0;
  for (int lane = 0; lane < kWarpSize; ++lane)
    mask |= static_cast<LaneMask>(values[lane] != 0) << lane;
  return mask;
}

LaneMask lanesOf(const Shape &block, int64_t warp) {
  const int64_t count = block.threads() - warp * kWarpSize;
  return count >= kWarpSize ? kAllLanes : (LaneMask{1} << count) - 1;
}

} // namespace cudalaunch
