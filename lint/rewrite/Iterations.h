// Whether the iterations of one thread's loop can run on several threads.
#pragma once

#include "lint/rewrite/Rewrite.h"

namespace cudalaunch {

/// A variable that a loop only folds values into.
struct LoopReduction {
  int variable = kAbsent;
  Op op = Op::Add;
};

/// A `for` that counts one variable towards a bound.
struct CountedLoop {
  int node = kAbsent, start = kAbsent, step = kAbsent;
  const Loop *loop = nullptr;
  std::vector<LoopReduction> reductions = {};
  /// Whether the order of its atomics shows in the rounding.
  bool hasFloatAtomics = false;

  Expr counter() const { return Expr::leaf(Op::Counter, Type::I64, loop->id); }
};

/// Throws a Refusal unless the loop counts, and its iterations pass each other nothing but
/// reductions. The `ignored` accesses do not count, and a `break` does only without `mayBreak`.
CountedLoop independentLoop(const Source &source, int node,
                            llvm::ArrayRef<const Access *> ignored = {}, bool mayBreak = false);

/// Whether the order of the two matters, should they touch the same bytes of one array.
bool conflict(const Access &a, const Access &b);

/// Whether `a` in one iteration of its loop, and `b` in another iteration of its own, are proven to
/// touch different bytes. Other loops that hold both are in the same iteration.
bool staysInIteration(const Kernel &kernel, const Access &a, const Loop &loopOfA, const Access &b,
                      const Loop &loopOfB);

/// Adds the condition that the arrays do not overlap, unless that is proven of each that the
/// accesses write.
void requireDistinctArrays(const Source &source, llvm::ArrayRef<const Access *> accesses,
                           Rewrite &rewrite);

/// The quotient, if the divisor is one term that divides each of the dividend's.
std::optional<Polynomial> dividedBy(const Polynomial &dividend, const Polynomial &divisor);

} // namespace cudalaunch
