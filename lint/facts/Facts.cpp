#include "lint/facts/Facts.h"

namespace cudalaunch {

void forEachExpr(Launch &launch, const ExprVisitor &visit) {
  visit(launch.kernel);
  visit(launch.sharedBytes);
  for (int axis = 0; axis < 3; ++axis) {
    visit(launch.grid[axis]);
    visit(launch.block[axis]);
  }
  for (auto *values : {&launch.arguments, &launch.counts, &launch.allocations})
    for (auto &[key, value] : *values)
      visit(value);
  for (Expr &condition : launch.path)
    visit(condition);
  for (Loop &loop : launch.loops)
    forEachExpr(loop, visit);
}

std::optional<int64_t> sizeCheckedBy(const Expr &condition) {
  const bool isNegated = condition.op() == Op::Not;
  const Expr test = isNegated ? condition[0] : condition;
  return (test.op() == Op::Lt || test.op() == Op::Le) &&
                 test[isNegated ? 0 : 1].uses(kUsesUnknown | kUsesInput)
             ? test[isNegated ? 1 : 0].known()
             : std::nullopt;
}

} // namespace cudalaunch
