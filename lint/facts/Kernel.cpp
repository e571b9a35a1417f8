#include "lint/facts/Kernel.h"

#include <algorithm>

namespace cudalaunch {

size_t Kernel::indexOf(const ProgramPoint &operation) const {
  // It lies within one element of the list.
  return std::ranges::upper_bound(operations, static_cast<const void *>(&operation),
                                  std::less<const void *>(),
                                  [](const Operation &one) -> const void * { return &one; }) -
         operations.begin() - 1;
}

void forEachExpr(Loop &loop, const ExprVisitor &visit) {
  for (Expr *part : {&loop.continues, &loop.test, &loop.point.context.condition})
    visit(*part);
  for (Recurrence &variable : loop.recurrences) {
    visit(variable.initial);
    visit(variable.next);
  }
}

void forEachExpr(Column &column, const ExprVisitor &visit) {
  for (Expr *part : {&column.context.condition, &column.array, &column.index})
    visit(*part);
}

void forEachExpr(LocalIndex &local, const ExprVisitor &visit) {
  for (Expr *part : {&local.context.condition, &local.index})
    visit(*part);
}

void forEachExpr(Kernel &kernel, const ExprVisitor &visit) {
  for (Operation &operation : kernel.operations)
    forEachExpr(operation, visit);
  for (Access &fetch : kernel.fetches) {
    visit(fetch.context.condition);
    visit(fetch.address);
  }
  for (Loop &loop : kernel.loops)
    forEachExpr(loop, visit);
  for (Column &column : kernel.columns)
    forEachExpr(column, visit);

  for (LocalIndex &local : kernel.localIndices)
    forEachExpr(local, visit);

  for (Narrowing &narrowing : kernel.narrowings)
    visit(narrowing.value);
  for (Work &work : kernel.work)
    visit(work.context.condition);
  for (ProgramPoint &exit : kernel.exits)
    visit(exit.context.condition);
  for (Statement &statement : kernel.statements)
    visit(statement.point.context.condition);
  for (PointerCast &conversion : kernel.casts)
    visit(conversion.address);
  for (Promotion &promotion : kernel.promotions)
    visit(promotion.point.context.condition);
}

bool readsIndex(const Kernel &kernel, Uses mask) {
  return llvm::any_of(kernel.accesses(),
                      [&](const Access &one) {
                        return one.address.uses(mask) || one.context.condition.uses(mask);
                      }) ||
         llvm::any_of(kernel.all<Escape>(),
                      [&](const Escape &one) { return one.value.uses(mask); });
}

size_t countAccesses(const Kernel &kernel) {
  return llvm::count_if(kernel.operations,
                        [](const Operation &one) { return std::holds_alternative<Access>(one); });
}

void dropUnreached(Kernel &kernel) {
  std::erase_if(kernel.operations, [](const Operation &operation) {
    const auto *access = std::get_if<Access>(&operation);
    return pointOf(operation).context.condition.is(0) || (access && rootOf(access->address).is(0));
  });
  std::erase_if(kernel.columns,
                [](const Column &column) { return column.context.condition.is(0); });
}

std::vector<Remark> gapsOf(const Kernel &kernel) {
  std::set<Remark> gaps;
  for (const Opaque &opaque : kernel.all<Opaque>())
    gaps.insert({opaque.location, opaque.reason + " is not modelled"});
  return {gaps.begin(), gaps.end()};
}

bool mayExitBefore(const Kernel &kernel, const ProgramPoint &operation) {
  return llvm::any_of(kernel.all<Opaque>(), [&](const Opaque &opaque) {
    return opaque.mayExit && kernel.indexOf(opaque) < kernel.indexOf(operation);
  });
}

void keepAccesses(Kernel &kernel) {
  std::erase_if(kernel.operations,
                [](const Operation &one) { return !std::holds_alternative<Access>(one); });
  for (Access &access : kernel.accesses())
    access.value = access.origin = access.source = Expr();
  for (Loop &loop : kernel.loops)
    loop.recurrences = std::vector<Recurrence>();
  kernel.exits = std::vector<ProgramPoint>();
  kernel.statements = std::vector<Statement>();
  kernel.casts = std::vector<PointerCast>();
  kernel.columns.clear();
  kernel.localIndices.clear();
  kernel.narrowings.clear();
}

} // namespace cudalaunch
