#include "lint/model/cost/Indexing.h"

namespace cudalaunch {
namespace {

const Loop *innermostOf(const Context &context, const Kernel &kernel) {
  const auto found = context.loops.empty()
                         ? kernel.loops.end()
                         : std::ranges::find(kernel.loops, context.loops.back(), &Loop::id);
  return found == kernel.loops.end() ? nullptr : &*found;
}

bool mayWrapAround(const Expr &address) {
  return anyNode(address, kUsesCounter, [](const Expr &node) {
    return node.op() == Op::Cast && node[0].type() == Type::U32 && bitsOf(node.type()) == 64;
  });
}

bool skipsIterations(const Context &context, const Loop &loop) {
  const Expr counter = Expr::leaf(Op::Counter, Type::I64, loop.id);
  const std::vector<Expr> tests = conjunctsOf(loop.test);
  return llvm::any_of(conjunctsOf(context.condition), [&](const Expr &term) {
    return contains(term, counter) && !llvm::is_contained(tests, term);
  });
}

} // namespace

bool thinsOut(const Context &context) {
  if (context.loops.empty() || !context.condition.uses(kUsesThread))
    return false;
  const Expr counter = Expr::leaf(Op::Counter, Type::I64, context.loops.back());
  return anyNode(context.condition, kUsesCounter, [&](const Expr &node) {
    return (node.op() == Op::Shr || node.op() == Op::Pow) && contains(node[1], counter);
  });
}

double unfoldedShareOf(const Context &context, const Kernel &kernel) {
  constexpr double kUnrolledShare = 0.35;
  const Loop *loop = innermostOf(context, kernel);
  return loop && loop->trips.known() ? kUnrolledShare : 1;
}

double addressingCyclesOf(const Access &access, const Kernel &kernel) {
  constexpr double kWrappingCycles = 4.5, kBranchingCycles = 3;
  // Unrolling folds the indices of a window, but not its tests of the edges.
  constexpr double kUnrolledTestCycles = 5;
  const Loop *loop = innermostOf(access.context, kernel);
  if (!loop || access.space != Space::Global)
    return 0;
  if (mayWrapAround(access.address))
    return kWrappingCycles;
  if (!skipsIterations(access.context, *loop))
    return 0;
  return loop->trips.known() ? kUnrolledTestCycles : kBranchingCycles;
}

} // namespace cudalaunch
