#include "lint/model/warp/Lanes.h"

#include "lint/facts/Arithmetic.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace cudalaunch {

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
  case Op::ThreadIdx:
    return setThreadIndex(out, block_, point.warp, static_cast<int>(value), point.shift[value]);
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
