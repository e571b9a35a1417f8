#include "lint/facts/Facts.h"

namespace cudalaunch {

void forEachExpr(Kernel &kernel, const ExprVisitor &visit) {
  for (Access &access : kernel.accesses) {
    visit(access.address);
    visit(access.context.condition);
  }
  for (Loop &loop : kernel.loops)
    visit(loop.continues);
  for (Event &event : kernel.events)
    for (Expr *part : {&event.value, &event.detail, &event.context.condition})
      visit(*part);
  for (Work &work : kernel.work)
    visit(work.context.condition);
}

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
    visit(loop.continues);
}

} // namespace cudalaunch
