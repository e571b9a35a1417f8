#include "lint/model/hazards/ThreadValues.h"

#include "lint/facts/Arithmetic.h"
#include "lint/model/launch/Binding.h"

namespace cudalaunch {
namespace {

constexpr uint64_t kBlockBit = 1;

Expr counterOf(int64_t loop) { return Expr::leaf(Op::Counter, Type::I64, loop); }

void settle(Lanes &lanes, bool holds) {
  if (lanes.unknown == 0)
    return;
  forEachLane(lanes.unknown, [&](int lane) { lanes.values[lane] = holds ? 1 : 0; });
  lanes.isUniform = lanes.unknown == kAllLanes;
  lanes.guessed |= std::exchange(lanes.unknown, 0);
}

} // namespace

Condition Condition::operator&(const Condition &other) const {
  Condition both;
  for (size_t warp = 0; warp < holds.size(); ++warp) {
    both.holds[warp] = holds[warp] & other.holds[warp];
    both.unknown[warp] = may(warp) & other.may(warp) & ~both.holds[warp];
    both.guessed[warp] = (guessed[warp] | other.guessed[warp]) & could(warp) & other.could(warp);
  }
  return both;
}

ThreadValues::ThreadValues(const Kernel &kernel, const Shape &shape, const Shape &blocks,
                           Extents shownGrid, Sizes &trial)
    : block(shape), grid(blocks), warps(shape.warps()), sizes(trial), shownGrid_(shownGrid) {
  for (const auto [index, loop] : llvm::enumerate(kernel.loops)) {
    const auto declare = [&](const Expr &variable) {
      if (variable.known() || variable == Expr())
        return;
      Node &node = nodeFor(variable);
      node.isVariable = true;
      node.follows = uint64_t{2} << index % 63;
    };
    for (const Expr &variable : {counterOf(loop.id), loop.trips, loop.endsNormally})
      declare(variable);
    for (const Recurrence &variable : loop.recurrences)
      declare(variable.placeholder);
  }
  for (const SharedArray &array : kernel.sharedArrays)
    sharedRoots_.insert(array.root);
}

ThreadValues::Node &ThreadValues::nodeFor(const Expr &value) {
  if (Node *found = byHash_.lookup(value.hash()))
    return *found;
  Node node{.expr = value, .follows = value.uses(kUsesBlock) ? kBlockBit : 0};
  for (size_t i = 0; i < 3 && !value.isLeaf(); ++i) {
    node.operands[i] = &nodeFor(value[std::min(i, value.operands().size() - 1)]);
    node.follows |= node.operands[i]->follows;
  }
  return *(byHash_[value.hash()] = &nodes_.emplace_back(std::move(node)));
}

void ThreadValues::assume(const Expr &condition) {
  const bool isNegated = condition.op() == Op::Not;
  assumed_.try_emplace((isNegated ? condition[0] : condition).hash(), !isNegated);
}

void ThreadValues::enterBlock(const std::array<int64_t, 3> &index) {
  index_ = index;
  markChanged(kBlockBit);
}

void ThreadValues::setCounter(int64_t loop, int64_t iteration) {
  BlockLanes value{{Lanes()}};
  setUniform(value.warps.front(), iteration);
  set(counterOf(loop), std::move(value));
}

void ThreadValues::set(const Expr &variable, BlockLanes value) {
  Node &node = nodeFor(variable);
  if (!node.isVariable)
    return;
  node.value = std::move(value);
  markChanged(node.follows);
}

void ThreadValues::evaluateLeaf(Node &node) {
  const Expr &leaf = node.expr;
  const int axis = static_cast<int>(leaf.value());
  Lanes &out = node.value.warps.front();
  out = {};
  switch (leaf.op()) {
  case Op::Const:
    return setUniform(out, leaf.value());
  case Op::ThreadIdx:
    node.value.warps.resize(block[axis] == 1 ? 1 : warps);
    for (auto [warp, lanes] : llvm::enumerate(node.value.warps))
      setThreadIndex(lanes, block, static_cast<int64_t>(warp), axis);
    return;
  case Op::BlockIdx:
    return setUniform(out, index_[axis]);
  case Op::BlockDim:
    return setUniform(out, block[axis]);
  case Op::GridDim:
    out.guessed = shownGrid_[axis] ? 0 : kAllLanes;
    return setUniform(out, grid[axis]);
  case Op::Data:
    out.unknown = kAllLanes;
    return;
  default:

    out.guessed = sizes.isArbitrary(leaf) ? 0 : kAllLanes;
    return setUniform(out, sizes.valueOf(leaf));
  }
}

/// Only what all threads load from one place in global or constant memory can be taken for a size.
void ThreadValues::evaluateLoad(Node &node) {
  const Expr root = rootOf(node.expr[0]);
  Lanes out{.unknown = kAllLanes};
  if (root.isLeaf() && !sharedRoots_.contains(root) && !node.expr.uses(kUsesThread)) {
    const BlockLanes &offset = of(offsetOf(node.expr[0]));
    if (offset.warps.size() == 1 && offset[0].isUniform && offset[0].unknown == 0) {
      out = {.guessed = kAllLanes};
      setUniform(out, wrap(sizes.loadedFrom(root, offset[0].values[0]), node.expr.type()));
    }
  }
  node.value.warps.assign(1, out);
}

/// Unrelated guesses make a quotient or a difference 0, which a real size is not.
void ThreadValues::makePlausible(Node &node) {
  const Expr &value = node.expr;
  Lanes &out = node.value.warps.front();
  if ((value.op() != Op::Div && value.op() != Op::Sub) || node.follows != 0 ||
      value.uses(kUsesThread | kUsesData | kUsesLoad) || !value[1].uses(kUsesSize) ||
      value.type() == Type::Float || value[0].is(0) || out.guessed == 0 ||
      symbolsOf({&value[0], 1}) == symbolsOf({&value[1], 1}))
    return;
  const int64_t result = wrap(out.values[0], bitsOf(value.type()) == 32 ? Type::I32 : Type::I64);
  if (value[0].uses(kUsesSize) && result < 2) {
    setUniform(out, sizes.valueOf(value));
  } else if (result < 1) {
    sizes.shrink(value[1]);
    out.unknown = kAllLanes;
  }
}

const BlockLanes &ThreadValues::update(Node &node) {
  bool isStale = node.time < 0;
  for (uint64_t bits = node.follows; bits != 0 && !isStale; bits &= bits - 1)
    isStale = changed_[std::countr_zero(bits)] > node.time;
  if (!isStale)
    return node.value;
  node.time = clock_;
  if (node.expr.op() == Op::Load) {
    evaluateLoad(node);
  } else if (!node.expr.isLeaf()) {
    const BlockLanes &a = update(*node.operands[0]), &b = update(*node.operands[1]),
                     &c = update(*node.operands[2]);
    node.value.warps.resize(std::max({a.warps.size(), b.warps.size(), c.warps.size()}));
    for (auto [warp, out] : llvm::enumerate(node.value.warps))
      if (node.expr.op() == Op::Select)
        evaluateSelect(out, a[warp], b[warp], c[warp]);
      else
        evaluateOperation(out, node.expr, a[warp], b[warp]);
    makePlausible(node);
  } else if (!node.isVariable) {
    evaluateLeaf(node);
  }
  work += std::ssize(node.value.warps);
  if (const auto found =
          node.expr.type() == Type::Bool ? assumed_.find(node.expr.hash()) : assumed_.end();
      found != assumed_.end()) {
    // A flag that is loaded is no size, though it gets a guess as one.
    const bool isFlag = node.expr.op() == Op::Eq && node.expr[1].is(0) &&
                        withoutCasts(node.expr[0]).op() == Op::Load;
    for (Lanes &lanes : node.value.warps) {
      lanes.unknown |= isFlag ? lanes.guessed : 0;
      settle(lanes, found->second);
    }
  }
  return node.value;
}

Condition ThreadValues::test(const Expr &condition) {
  const BlockLanes &value = of(condition);
  Condition result;
  for (size_t warp = 0; warp < warps; ++warp) {
    const LaneMask exist = lanesOf(block, static_cast<int64_t>(warp));
    const Lanes &lanes = value[warp];
    result.unknown[warp] = lanes.unknown & exist;
    result.holds[warp] = lanes.nonZero() & ~lanes.unknown & exist;
    result.guessed[warp] = lanes.guessed & ~lanes.unknown & exist;
  }
  ++work;
  return result;
}

bool isUniformlyGuessed(ThreadValues &values, const ProgramPoint &point, Uses picking) {
  return llvm::none_of(conjunctsOf(point.context.condition), [&](const Expr &term) {
    return term.uses(picking) && values.test(term).isGuessed();
  });
}

} // namespace cudalaunch
