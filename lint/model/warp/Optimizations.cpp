#include "lint/model/warp/Optimizations.h"

#include "lint/facts/Polynomial.h"

#include <cmath>

namespace cudalaunch {
namespace {

/// Whether threads differ in the iterations of that loop in which they get there.
bool isGuardedIn(int64_t loop, const Access &access) {
  const Expr counter = Expr::leaf(Op::Counter, Type::I64, loop);
  return llvm::any_of(conjunctsOf(access.context.condition), [&](const Expr &term) {
    return term.uses(kUsesThread | kUsesBlock | kUsesData) && contains(term, counter);
  });
}

bool leavesLoop(const Access &access, int64_t loop, const Kernel &kernel) {
  return !contains(access.address, Expr::leaf(Op::Counter, Type::I64, loop)) &&
         !isGuardedIn(loop, access) && llvm::none_of(kernel.accesses(), [&](const Access &other) {
           return (other.kind != AccessKind::Load || access.kind != AccessKind::Load) &&
                  llvm::is_contained(other.context.loops, loop) &&
                  (other.kind == AccessKind::Atomic ||
                   (other.address != access.address && mayAlias(other, access)));
         });
}

} // namespace

void mergeVectorFields(Kernel &kernel) {
  using Vector = std::tuple<Expr, Expr, AccessKind, Expr, std::vector<int64_t>>;
  std::map<Vector, std::vector<Access *>> vectors;
  for (Access &access : kernel.accesses())
    if (access.vectorBytes > 0 && access.space == Space::Global && !access.isVolatile &&
        access.kind != AccessKind::Atomic)
      vectors[{rootOf(access.address),
               (Polynomial::of(offsetOf(access.address)) - Polynomial(access.offsetInVector))
                   .toExpr(),
               access.kind, access.context.condition, access.context.loops}]
          .push_back(&access);
  for (const std::vector<Access *> &fields : llvm::make_second_range(vectors)) {
    Access &first = *fields.front();
    uint32_t covered = 0;
    for (const Access *field : fields)
      covered |= ((1U << field->bytes) - 1) << field->offsetInVector;
    if (std::popcount(covered) != first.vectorBytes)
      continue;
    first.address = advance(first.address, -first.offsetInVector);
    first.bytes = first.width = std::exchange(first.vectorBytes, 0);
    for (Access *field : llvm::drop_begin(fields))
      field->context.condition = Expr::boolean(false);
  }
  if (!vectors.empty())
    dropUnreached(kernel);
}

void dropRepeatedLoads(Kernel &kernel) {
  std::multimap<Expr, const Access *> loaded;
  for (Access &access : kernel.accesses()) {
    if (access.space != Space::Global || access.isVolatile)
      continue;
    if (access.kind != AccessKind::Load) {
      std::erase_if(loaded, [&](const auto &one) { return mayAlias(*one.second, access); });
      continue;
    }
    const auto servesIt = [&](const Access *earlier) {
      const std::vector<Expr> terms = conjunctsOf(access.context.condition);
      return earlier->bytes == access.bytes && earlier->context.loops == access.context.loops &&
             llvm::all_of(conjunctsOf(earlier->context.condition),
                          [&](const Expr &term) { return llvm::is_contained(terms, term); });
    };
    if (llvm::any_of(llvm::make_second_range(llvm::make_range(loaded.equal_range(access.address))),
                     servesIt))
      access.context.condition = Expr::boolean(false);
    else
      loaded.emplace(access.address, &access);
  }
  dropUnreached(kernel);
}

std::vector<int64_t> loopsThatRepeat(const Access &access, const Kernel &kernel) {
  std::vector<int64_t> loops = access.context.loops;
  if (access.space == Space::Global && !access.isVolatile &&
      !access.address.uses(kUsesData | kUsesLoad) &&
      !access.context.condition.uses(kUsesData | kUsesLoad))
    while (!loops.empty() && leavesLoop(access, loops.back(), kernel))
      loops.pop_back();
  return loops;
}

bool awaitsLoads(const Access &store, const Kernel &kernel) {
  int stores = 0;
  bool hasLoad = false, hasLaterLoad = false;
  for (const Access &one : kernel.accesses()) {
    if (one.context.loops != store.context.loops)
      continue;
    // The compiler tells two places in one array apart by their offsets.
    if (rootOf(one.address) != rootOf(store.address)) {
      const bool isHeldBack =
          one.kind == AccessKind::Load && one.space == Space::Global && mayAlias(one, store);
      hasLoad |= isHeldBack;
      hasLaterLoad |= isHeldBack && stores > 0;
    } else if (one.kind == AccessKind::Store) {
      if (hasLaterLoad)
        return true;
      ++stores;
    }
  }
  return hasLoad && stores == 1 && store.address.uses(kUsesCounter);
}

bool awaitsGuardedLoads(const Access &store, const Kernel &kernel) {
  // A grid-stride loop goes from record to record, and its test guards them whole.
  const bool stepsThroughRecord =
      !store.context.loops.empty() &&
      Polynomial::of(offsetOf(store.address))
              .linearIn(Expr::leaf(Op::Counter, Type::I64, store.context.loops.back()))
              .value_or(std::pair(Polynomial(0), Polynomial(0)))
              .first.known() > 0;
  const Access *earlier = nullptr;
  bool hasLaterLoad = false;
  for (const Access &one : kernel.accesses()) {
    if (one.context.loops != store.context.loops || one.space != Space::Global)
      continue;
    if (one.kind == AccessKind::Load) {
      if (stepsThroughRecord && one.address.uses(kUsesCounter) &&
          isGuardedIn(store.context.loops.back(), one))
        return true;
      hasLaterLoad |= earlier && earlier->context.condition != one.context.condition;
    } else if (rootOf(one.address) == rootOf(store.address)) {
      if (hasLaterLoad)
        return true;
      earlier = &one;
    }
  }
  return false;
}

double mergedShareOf(double lines, int64_t warps) {
  // Read off the times of records of 2 to 16 floats, in blocks of 64 to 1,024 threads.
  constexpr double kHalfAtLines = 6.6, kSpread = 0.65, kLinesPerDoubling = 0.6, kFewWarps = 4;
  const double doublings = std::max(std::log2(static_cast<double>(warps) / kFewWarps), 0.0);
  return 1 / (1 + std::exp((lines + kLinesPerDoubling * doublings - kHalfAtLines) / kSpread));
}

} // namespace cudalaunch
