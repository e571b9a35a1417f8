#include "lint/model/warp/Lanes.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalaunch {

Point Point::advanced(int64_t loop, int64_t by) const {
  Point moved = *this;
  const auto found = std::ranges::find(moved.iterations, loop, &std::pair<int64_t, int64_t>::first);
  if (found == moved.iterations.end())
    moved.iterations.emplace_back(loop, by);
  else
    found->second += by;
  return moved;
}

LaneProgram::LaneProgram(const Expr &root, ConstantFolder &folder, Role role)
    : block_(folder.geometry.block), role_(role) {
  folder(root);
  llvm::DenseMap<uint64_t, size_t> indices;
  add(root, folder, indices);
  steps_.back().isBroadcast = true;
  size_t results = 0;
  for (Step &step : steps_)
    step.result = step.isUniform && !step.isBroadcast ? 0 : results++;
  lanes_.resize(results);
  for (const Step &step : steps_)
    if (step.isUniform ? step.isBroadcast : step.node.op() == Op::Load)
      broadcast(lanes_[step.result], step.lane);

  std::vector<bool> isRead(steps_.size());
  isRead.back() = true;
  for (const size_t index : moving_)
    for (const size_t operand : steps_[index].operands)
      isRead[operand] = true;
  llvm::copy_if(byThread_, std::back_inserter(kept_), [&](size_t index) { return isRead[index]; });
}

size_t LaneProgram::add(const Expr &node, ConstantFolder &folder,
                        llvm::DenseMap<uint64_t, size_t> &indices) {
  if (const auto found = indices.find(node.hash()); found != indices.end())
    return found->second;
  Step step{.node = node, .isUniform = !node.uses(kUsesThread)};
  if (!node.uses(kUsesPoint) || node.op() == Op::Load)
    step.lane = folder(node).lane;
  for (size_t i = 0; i < 3 && !node.isLeaf() && node.uses(kUsesPoint); ++i) {
    step.operands[i] =
        i < node.operands().size() ? add(node[i], folder, indices) : step.operands[i - 1];
    steps_[step.operands[i]].isBroadcast |= !step.isUniform;
  }
  if (node.uses(kUsesPoint))
    (node.uses(kUsesBlock | kUsesCounter) ? moving_ : byThread_).push_back(steps_.size());
  steps_.push_back(std::move(step));
  return indices[node.hash()] = steps_.size() - 1;
}

void LaneProgram::runUniform(Step &step, const Point &point) {
  const auto operand = [&](int index) { return steps_[step.operands[index]].lane; };
  switch (step.node.op()) {
  case Op::BlockIdx:
    step.lane.value = point.block[step.node.value()];
    break;
  case Op::Counter: {
    const auto *found =
        std::ranges::find(point.iterations, step.node.value(), &std::pair<int64_t, int64_t>::first);
    step.lane.value = found == point.iterations.end() ? 0 : found->second;
    break;
  }
  case Op::Load:
    step.lane.isUnknown = operand(0).isUnknown;
    break;
  case Op::Select:
    step.lane = evaluateSelect(operand(0), operand(1), operand(2));
    break;
  default:
    step.lane = evaluateOperation(step.node, operand(0), operand(1));
  }
  if (step.isBroadcast)
    broadcast(lanes_[step.result], step.lane);
}

void LaneProgram::run(const Step &step, const Point &point) {
  Lanes &out = lanes_[step.result];
  const Lanes &a = resultOf(step.operands[0]);
  const int64_t value = step.node.value();
  switch (step.node.op()) {
  case Op::ThreadIdx:
    return setThreadIndex(out, block_, point.warp, static_cast<int>(value), point.shift[value]);
  case Op::Load:
    // Lanes that read one address get one value. Anything else is data.
    out.unknown =
        a.unknown == 0 && std::ranges::count(a.values, a.values[0]) == kWarpSize ? 0 : kAllLanes;
    return;
  case Op::Select:
    return evaluateSelect(out, a, resultOf(step.operands[1]), resultOf(step.operands[2]));
  default:
    evaluateOperation(out, step.node, a, resultOf(step.operands[1]));
    // `i == n - 1` picks out one lane at most, whatever n is.
    if (role_ != Role::Proof && step.node.op() == Op::Eq && !out.isUniform)
      out.guessed = 0;
    // `threadIdx.x < half` picks lanes within each block. No block is interior to it.
    if (role_ == Role::Guard && step.node.type() == Type::Bool && !step.node.uses(kUsesBlock) &&
        (step.node.op() == Op::Lt || step.node.op() == Op::Le))
      out.guessed = 0;
  }
}

void LaneProgram::enterWarp(const Point &point) {
  const auto [entry, isNew] = warps_.try_emplace({point.warp, point.shift});
  if (isNew) {
    for (const size_t index : byThread_)
      run(steps_[index], point);
    for (const size_t index : kept_)
      entry->second.push_back(resultOf(index));
    return;
  }
  for (const auto [index, result] : llvm::zip(kept_, entry->second))
    resultOf(index) = result;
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
    if (Step &step = steps_[index]; step.node.uses(changed))
      step.isUniform ? runUniform(step, point) : run(step, point);
  return lanes_.back();
}

LaneMask LaneProgram::mayHoldAt(const Point &point) {
  const Lanes &result = at(point);
  return (result.nonZero() | result.unknown | result.guessed) & lanesOf(block_, point.warp);
}

} // namespace cudalaunch
