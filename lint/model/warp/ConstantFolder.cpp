#include "lint/model/warp/ConstantFolder.h"

namespace cudalaunch {
namespace {

bool liesIn(const Loop *inner, const Loop *outer) {
  return !outer || inner == outer ||
         (inner && llvm::is_contained(inner->point.context.loops, outer->id));
}

uint64_t hashOf(const Lane &lane) {
  return mixHash((lane.isUnknown ? 1 : 0) + (lane.isGuessed ? 2 : 0), lane.value);
}

} // namespace

const Loop *ConstantFolder::loopOf(int64_t id) const {
  const auto *found = std::ranges::find(loops_, id, &Loop::id);
  return found == loops_.end() ? nullptr : found;
}

Folded ConstantFolder::operator()(const Expr &value) {
  if (value.op() == Op::Const)
    return {{value.value()}, value.hash()};
  if (const auto found = done_.find(value.hash()); found != done_.end())
    return found->second;
  const Folded folded = fold(value);
  done_.try_emplace(value.hash(), folded);
  return folded;
}

Lane ConstantFolder::leafOf(const Expr &node) {
  if (node.op() == Op::GridDim)
    if (const std::optional<int64_t> extent = geometry.grid[node.value()])
      return {*extent};
  if (node.op() == Op::BlockDim)
    return {geometry.block[static_cast<int>(node.value())]};
  if (node.op() == Op::Data)
    return {.isUnknown = true};
  // An array's own address is no guess about a size. Whether a pointer is null is one.
  return {.value = guesses.valueOf(node), .isGuessed = node.op() != Op::Object};
}

Folded ConstantFolder::fold(const Expr &node) {
  const Op op = node.op();
  const bool varies = node.uses(kUsesPoint);
  Folded result{.hash = static_cast<uint64_t>(op) << 8 | static_cast<uint64_t>(node.type())};
  if (node.isLeaf() && varies) {
    result.loop = op == Op::Counter ? loopOf(node.value()) : nullptr;
    result.hash = result.loop ? mixHash(0, result.loop->point.context.loops.size()) : node.hash();
    return result;
  }
  llvm::SmallVector<Lane, 3> operands;
  for (const Expr &operand : node.operands()) {
    const Folded part = (*this)(operand);
    operands.push_back(part.lane);
    result.hash = mixHash(result.hash + (static_cast<uint64_t>(operand.type()) << 16), part.hash);
    if (liesIn(part.loop, result.loop))
      result.loop = part.loop;
    result.isNested &= part.isNested && liesIn(result.loop, part.loop);
  }
  if (node.isLeaf() || op == Op::Load) {
    result.lane = leafOf(node);
    result.lane.isUnknown |= op == Op::Load && !varies && operands.front().isUnknown;
  } else if (!varies) {
    result.lane = op == Op::Select ? evaluateSelect(operands[0], operands[1], operands[2])
                                   : evaluateOperation(node, operands.front(), operands.back());
    // `width / heads` is a size of its own, not the 1 that two unrelated guesses give.
    if ((op == Op::Div || op == Op::Sub || op == Op::Shr) && !node.uses(kUsesData) &&
        result.lane.isGuessed && node.type() != Type::Float && result.lane.value < kWarpSize &&
        !node[0].is(0))
      result.lane = {.value = guesses.valueOf(node), .isGuessed = true};
  }
  if (!varies || op == Op::Load)
    result.hash = mixHash(varies ? result.hash : 0, hashOf(result.lane));
  return result;
}

} // namespace cudalaunch
