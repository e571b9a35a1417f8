#include "lint/model/warp/Lanes.h"

#include "lint/facts/Arithmetic.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace cudalaunch {
namespace {

void setUniform(Lanes &lanes, int64_t value) {
  lanes.values.fill(value);
  lanes.isUniform = true;
}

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

} // namespace

int64_t Guesses::valueOf(const Expr &symbol) {
  const int64_t order = order_.try_emplace(keyOf(symbol), order_.size()).first->second;
  // Arrays start on a boundary and far apart, as cudaMalloc leaves them.
  if (symbol.type() == Type::Pointer)
    return (order + 1) << 44;
  if (symbol.type() == Type::Bool)
    return kind_ == Kind::Odd ? 0 : 1;
  int64_t size = int64_t{128} << order % 3;
  if (kind_ != Kind::PowerOfTwo)
    size = kind_ == Kind::Aligned ? 32 * (33 + 2 * (order % 8)) : 1001 + 2 * (order % 8);
  return symbol.type() == Type::Float ? std::bit_cast<int64_t>(static_cast<double>(size))
                                      : wrap(size, symbol.type());
}

Point Point::advanced(int64_t loop, int64_t by) const {
  Point moved = *this;
  const auto found = std::ranges::find(moved.iterations, loop, &std::pair<int64_t, int64_t>::first);
  if (found == moved.iterations.end())
    moved.iterations.emplace_back(loop, by);
  else
    found->second += by;
  return moved;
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

LaneProgram::LaneProgram(const Expr &root, const Geometry &geometry, Guesses &guesses, Role role)
    : block_(geometry.block), role_(role) {
  llvm::DenseMap<uint64_t, size_t> indices;
  forEachNode(root, kUsesAnything, [&](const Expr &node) {
    indices[node.hash()] = steps_.size();
    Step &step = steps_.emplace_back(node);
    for (size_t i = 0; i < 3 && !node.isLeaf(); ++i)
      step.operands[i] = indices[node[std::min(i, node.operands().size() - 1)].hash()];
    const Op op = node.op();
    const std::optional<int64_t> grid =
        op == Op::GridDim ? geometry.grid[node.value()] : std::nullopt;
    if (op == Op::Const || grid) {
      setUniform(step.result, grid.value_or(node.value()));
    } else if (op == Op::BlockDim) {
      setUniform(step.result, block_[static_cast<int>(node.value())]);
    } else if (op == Op::Data) {
      step.result.unknown = kAllLanes;
    } else if (op == Op::Load ||
               (node.isLeaf() && !node.uses(kUsesThread | kUsesBlock | kUsesCounter))) {
      setUniform(step.result, guesses.valueOf(node));
      step.result.guessed = kAllLanes;
      // An array's own address is no guess about a size. Whether a pointer is null is one.
      if (op == Op::Object)
        step.result.guessed = 0;
    }
    if (node.uses(kUsesBlock | kUsesCounter))
      moving_.push_back(steps_.size() - 1);
    else if (node.uses(kUsesThread))
      byThread_.push_back(steps_.size() - 1);
    else
      run(step, {});
    // `width / heads` is a size of its own, not the 1 that two unrelated guesses give.
    const bool shrinks = op == Op::Div || op == Op::Sub || op == Op::Shr;
    if (shrinks && !node.uses(kUsesThread | kUsesBlock | kUsesCounter | kUsesData) &&
        step.result.guessed != 0 && node.type() != Type::Float &&
        step.result.values[0] < kWarpSize && !node[0].is(0)) {
      setUniform(step.result, guesses.valueOf(node));
      step.result.unknown = 0;
    }
  });
  std::vector<bool> isRead(steps_.size());
  isRead.back() = true;
  for (const size_t index : moving_)
    for (const size_t operand : steps_[index].operands)
      isRead[operand] = true;
  llvm::copy_if(byThread_, std::back_inserter(kept_), [&](size_t index) { return isRead[index]; });
}

void LaneProgram::run(Step &step, const Point &point) {
  Lanes &out = step.result;
  const Lanes &a = steps_[step.operands[0]].result;
  const int64_t value = step.node.value();
  switch (step.node.op()) {
  case Op::ThreadIdx: {
    const int64_t below = std::array{int64_t{1}, block_.x, block_.x * block_.y}[value];
    const int64_t extent = block_[static_cast<int>(value)];
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const int64_t thread = std::min(point.warp * kWarpSize + lane, block_.threads() - 1);
      out.values[lane] = static_cast<uint32_t>(thread) / static_cast<uint32_t>(below) %
                             static_cast<uint32_t>(extent) +
                         point.shift[value];
    }
    out.isUniform = std::ranges::count(out.values, out.values[0]) == kWarpSize;
    return;
  }
  case Op::BlockIdx:
    return setUniform(out, point.block[value]);
  case Op::Counter: {
    const auto *found =
        std::ranges::find(point.iterations, value, &std::pair<int64_t, int64_t>::first);
    return setUniform(out, found == point.iterations.end() ? 0 : found->second);
  }
  case Op::Load:
    // Lanes that read one address get one value. Anything else is data.
    out.unknown =
        a.unknown == 0 && std::ranges::count(a.values, a.values[0]) == kWarpSize ? 0 : kAllLanes;
    return;
  case Op::Select:
    return evaluateSelect(out, a, steps_[step.operands[1]].result, steps_[step.operands[2]].result);
  default:
    if (!step.node.isLeaf())
      evaluateOperation(out, step.node, a, steps_[step.operands[1]].result);
    // `i == n - 1` picks out one lane at most, whatever n is.
    if (role_ != Role::Proof && step.node.op() == Op::Eq && !out.isUniform)
      out.guessed = 0;
    // `threadIdx.x < half` picks lanes within each block. No block is interior to it.
    if (role_ == Role::Guard && step.node.type() == Type::Bool && !step.node.uses(kUsesBlock) &&
        step.node.uses(kUsesThread) && (step.node.op() == Op::Lt || step.node.op() == Op::Le))
      out.guessed = 0;
  }
}

void LaneProgram::enterWarp(const Point &point) {
  const auto [entry, isNew] = warps_.try_emplace({point.warp, point.shift});
  if (isNew) {
    for (const size_t index : byThread_)
      run(steps_[index], point);
    for (const size_t index : kept_)
      entry->second.push_back(steps_[index].result);
    return;
  }
  for (const auto [index, result] : llvm::zip(kept_, entry->second))
    steps_[index].result = result;
}

const Lanes &LaneProgram::at(const Point &point) {
  Uses changed = 0;
  if (!last_ || last_->warp != point.warp || last_->shift != point.shift) {
    changed |= kUsesThread;
    enterWarp(point);
  }
  for (int axis = 0; axis < 3; ++axis)
    changed |= !last_ || last_->block[axis] != point.block[axis] ? usesBlock(axis) : 0;
  changed |= !last_ || last_->iterations != point.iterations ? kUsesCounter : 0;
  last_ = point;
  for (const size_t index : moving_)
    if (steps_[index].node.uses(changed))
      run(steps_[index], point);
  return steps_.back().result;
}

LaneMask LaneProgram::mayHoldAt(const Point &point) {
  const Lanes &result = at(point);
  return (result.nonZero() | result.unknown | result.guessed) & lanesOf(block_, point.warp);
}

} // namespace cudalaunch
