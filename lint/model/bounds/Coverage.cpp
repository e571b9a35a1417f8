#include "lint/model/bounds/Coverage.h"

#include "lint/facts/Substitution.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace cudalaunch {
namespace {

bool writesGlobal(const Access &access) {
  return access.kind != AccessKind::Load && access.space != Space::Shared &&
         access.space != Space::Local;
}

/// A step of a loop that is no less than a block's part leaves the block's part.
bool staysInBlock(const Guard &guard) {
  return llvm::all_of(guard.inner.termsUsing(kUsesCounter).terms(), [&](const auto &term) {
    return term.first.size() == 1 && term.first.front().op() == Op::Counter &&
           term.second < guard.perBlock.known();
  });
}

bool mentionsRemainder(const Expr &value) {
  return anyNode(value, kUsesSize, [](const Expr &node) { return node.op() == Op::Rem; });
}

bool takesTail(const Launch &other, const Polynomial &covered, const Polynomial &bound) {
  return llvm::any_of(other.path, mentionsRemainder) ||
         llvm::any_of(other.block, mentionsRemainder) ||
         llvm::any_of(llvm::make_second_range(other.arguments), [&](const Expr &argument) {
           if (argument.type() == Type::Pointer)
             return !offsetOf(argument).is(0);
           const Polynomial value = Polynomial::of(argument);
           return (covered.known() != 1 && covered != bound &&
                   (value == covered || value == bound - covered)) ||
                  mentionsRemainder(argument);
         });
}

/// The launches just before and just after it in its function.
std::vector<const Launch *> neighboursOf(const Launch &launch, const FileFacts &file) {
  std::vector<const Launch *> neighbours;
  for (size_t next = 1; next < file.launches.size(); ++next) {
    const Launch &first = file.launches[next - 1], &second = file.launches[next];
    if (first.owner == second.owner && (first.site == launch.site) != (second.site == launch.site))
      neighbours.push_back(first.site == launch.site ? &second : &first);
  }
  return neighbours;
}

} // namespace

std::optional<AxisCoverage> coverageOf(const Instance &launch, int axis) {
  const Dim3 &block = launch.launch.block;
  Substitution extents(kUsesBlockDim, [&](const Expr &node) {
    return node.op() == Op::BlockDim ? std::optional(block[node.value()]) : std::nullopt;
  });
  const Expr blocks = Expr::leaf(Op::GridDim, Type::U32, axis);
  // Code that is not modelled may do the rest of the work.
  if (llvm::any_of(launch.kernel.all<Opaque>(), std::mem_fn(&Opaque::mayExit)))
    return std::nullopt;
  std::optional<Guard> first;
  AxisCoverage coverage;
  std::set<Expr> roots, addresses, unguarded;
  for (const Access &access : llvm::make_filter_range(launch.kernel.accesses(), writesGlobal)) {
    if (contains(access.context.condition, blocks) || contains(access.address, blocks))
      return std::nullopt;
    const std::vector<Guard> guards = guardsIn(extents(access.context.condition), axis);
    if (guards.empty())
      unguarded.insert(rootOf(access.address));
    if (guards.empty() && !first)
      continue;
    if (!first && guards.size() == 1) {
      first = guards.front();
      coverage.store = &access;
    }
    if (!first || (!guards.empty() && !llvm::is_contained(guards, *first)))
      return std::nullopt;
    coverage.isOneEach &=
        access.bytes <= 8 && access.context.loops.empty() &&
        roots.insert(rootOf(access.address)).second == addresses.insert(access.address).second;
  }
  // Another store into the same array may take the tail.
  if (!first || unguarded.contains(rootOf(coverage.store->address)) || !staysInBlock(*first) ||
      first->bound.toExpr().uses(kUsesCounter | kUsesGeometry))
    return std::nullopt;
  coverage.guardsAll = llvm::all_of(launch.kernel.accesses(), [&](const Access &access) {
    return access.space == Space::Shared ||
           llvm::is_contained(guardsIn(extents(access.context.condition), axis), *first);
  });
  Substitution lastThread(kUsesThread | kUsesCounter, [&](const Expr &node) -> std::optional<Expr> {
    if (node.op() == Op::Counter)
      return Expr::constant(0);
    return node.op() == Op::ThreadIdx
               ? std::optional(block[node.value()] - Expr::constant(1, Type::U32))
               : std::nullopt;
  });
  coverage.isOneEach &= first->inner == Polynomial::of(Expr::leaf(Op::ThreadIdx, Type::U32, axis));
  coverage.bound = first->bound.toExpr();
  coverage.perBlock = first->perBlock.toExpr();
  coverage.spread = cast(lastThread(first->inner.toExpr()), Type::I64) + Expr::constant(1);
  return coverage;
}

bool isPartOfSeveral(const Launch &launch, const Kernel &unbound, const FileFacts &file, int axis,
                     const AxisCoverage &coverage) {
  if (launch.hasRemainderCode[axis])
    return true;
  // `offset + index < n` has a parameter on each side.
  const auto startsAtOffset = [&](const Access &access) {
    return llvm::any_of(guardsIn(access.context.condition, axis), [](const Guard &guard) {
      const auto terms = guard.bound.termsUsing(kUsesParam).terms();
      return terms.size() > 1 &&
             llvm::any_of(terms, [](const auto &term) { return term.second < 0; });
    });
  };
  const bool hasOffset = llvm::any_of(unbound.accesses(), startsAtOffset);
  const Polynomial bound = Polynomial::of(coverage.bound);
  const Polynomial covered = Polynomial::of(launch.grid[axis]) * Polynomial::of(coverage.perBlock);
  const bool followsBound = llvm::any_of(symbolsOf({&coverage.bound, 1}), [&](const Expr &symbol) {
    return contains(launch.grid[axis], symbol);
  });
  const bool startsInside =
      llvm::any_of(llvm::make_second_range(launch.arguments), [](const Expr &argument) {
        return argument.type() == Type::Pointer && !offsetOf(argument).is(0);
      });
  if ((hasOffset || startsInside) && !followsBound)
    return true;
  return llvm::any_of(neighboursOf(launch, file), [&](const Launch *other) {
    const bool isWarmUp = extentsOf(launch.grid) == Extents{1, 1, 1} &&
                          launch.block[axis].known() && launch.block[axis].value() <= kWarpSize &&
                          !other->grid[axis].is(1) && other->kernel == launch.kernel &&
                          other->arguments == launch.arguments;
    return isWarmUp || takesTail(*other, covered, bound) ||
           (hasOffset && other->kernel == launch.kernel);
  });
}

bool isFollowedByTail(const Launch &launch, const FileFacts &file, int64_t covered, int64_t count) {
  return llvm::any_of(neighboursOf(launch, file), [&](const Launch *other) {
    // A kernel for the tail may work it out from the count, and needs only one block.
    return takesTail(*other, Polynomial(covered), Polynomial(count)) ||
           (other->kernel != launch.kernel && other->grid[0].is(1));
  });
}

} // namespace cudalaunch
