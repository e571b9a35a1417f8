#include "lint/facts/Facts.h"

namespace cudalaunch {

void forEachExpr(Launch &launch, const ExprVisitor &visit) {
  visit(launch.kernel);
  visit(launch.sharedBytes);
  for (int axis = 0; axis < 3; ++axis) {
    visit(launch.grid[axis]);
    visit(launch.block[axis]);
  }
  for (auto &[slot, argument] : launch.arguments)
    visit(argument);
  for (Expr &condition : launch.path)
    visit(condition);
  for (Loop &loop : launch.loops)
    visit(loop.continues);
}

} // namespace cudalaunch
