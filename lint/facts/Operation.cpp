#include "lint/facts/Operation.h"

namespace cudalaunch {

void forEachExpr(Operation &operation, const ExprVisitor &visit) {
  std::visit([&](ProgramPoint &point) { visit(point.context.condition); }, operation);
  if (auto *access = std::get_if<Access>(&operation)) {
    for (Expr *part : {&access->address, &access->value, &access->origin, &access->source})
      visit(*part);
  } else if (auto *escape = std::get_if<Escape>(&operation)) {
    visit(escape->value);
  } else if (auto *barrier = std::get_if<Barrier>(&operation)) {
    visit(barrier->mask);
    visit(barrier->source);
  } else if (auto *collective = std::get_if<Collective>(&operation)) {
    visit(collective->storage);
  } else if (auto *warp = std::get_if<WarpOp>(&operation)) {
    for (Expr *part : {&warp->mask, &warp->lane, &warp->width, &warp->source, &warp->origin})
      visit(*part);
  }
}

bool mayAlias(const op::Access &a, const op::Access &b) {
  const Expr first = rootOf(a.address), second = rootOf(b.address);
  if (first == second)
    return true;
  if (a.space != b.space && a.space != Space::Unknown && b.space != Space::Unknown)
    return false;
  // All `extern __shared__` arrays start at one address, whatever their types.
  if (first.op() == Op::Object && second.op() == Op::Object)
    return a.space == Space::Shared;
  if ((a.isRestrict || b.isRestrict) && first.isLeaf() && second.isLeaf() && a.space == b.space)
    return false;
  return (a.type == Type::Float) == (b.type == Type::Float) || bitsOf(a.type) == 8 ||
         bitsOf(b.type) == 8;
}

const std::string *cooperatesThrough(const Operation &operation) {
  if (const auto *barrier = std::get_if<Barrier>(&operation))
    return &barrier->name;
  if (const auto *warp = std::get_if<WarpOp>(&operation))
    return &warp->name;
  const auto *collective = std::get_if<Collective>(&operation);
  return collective ? &collective->name : nullptr;
}

} // namespace cudalaunch
