#include "lint/facts/Facts.h"

namespace cudalaunch {

void forEachExpr(Launch &launch, const ExprVisitor &visit) {
  visit(launch.kernel);
  visit(launch.sharedBytes);
  visit(launch.sharedLimit);
  for (int axis = 0; axis < 3; ++axis) {
    visit(launch.grid[axis]);
    visit(launch.block[axis]);
  }
  for (auto *values : {&launch.arguments, &launch.counts, &launch.dividends, &launch.allocations})
    for (auto &[key, value] : *values)
      visit(value);
  for (Expr &condition : launch.path)
    visit(condition);
  for (Loop &loop : launch.loops)
    forEachExpr(loop, visit);
}

std::optional<int64_t> sizeCheckedBy(const Expr &condition, const Launch &launch) {
  const bool isNegated = condition.op() == Op::Not;
  const Expr test = isNegated ? condition[0] : condition;
  if (test.op() != Op::Lt && test.op() != Op::Le)
    return std::nullopt;
  const Expr limit = withoutCasts(test[isNegated ? 0 : 1]);
  const bool isWork =
      llvm::any_of(launch.arguments,
                   [&](const auto &argument) { return withoutCasts(argument.second) == limit; }) ||
      contains(launch.grid[0], limit);
  return limit.uses(kUsesUnknown | kUsesInput) && !isWork ? test[isNegated ? 1 : 0].known()
                                                          : std::nullopt;
}

} // namespace cudalaunch
