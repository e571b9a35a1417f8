#include "lint/fix/LargeSizes.h"

#include "lint/facts/Substitution.h"

namespace cudalaunch {
namespace {

constexpr Uses kOpen = kUsesSize | kUsesLoad | kUsesData | kUsesCounter;

/// A round size stays far from the end of a type, and that end itself is no size.
bool isHuge(int64_t value) {
  constexpr int64_t kRound = int64_t{1} << 27;
  return value > 2 * kRound && value < UINT32_MAX && (value + 1) % kRound > 1;
}

bool holdsHugeConstant(const Expr &value) {
  return (value.type() != Type::Float && isHuge(value.known().value_or(0))) ||
         anyNode(value, kOpen | kUsesGeometry | kUsesSelect, [](const Expr &node) {
           return llvm::any_of(node.operands(), [](const Expr &operand) {
             return operand.type() != Type::Float && isHuge(operand.known().value_or(0));
           });
         });
}

/// Whether the code works with huge sizes, on the way to the launch or in `values`.
bool showsHugeSize(const Launch &launch, std::vector<Expr> values) {
  llvm::append_range(values, launch.path);
  for (const Loop &loop : launch.loops) {
    values.push_back(loop.continues);
    for (const Recurrence &variable : loop.recurrences)
      if (llvm::any_of(values,
                       [&](const Expr &one) { return contains(one, variable.placeholder); }))
        llvm::append_range(values, std::array{variable.initial, variable.next});
  }
  return llvm::any_of(values, holdsHugeConstant);
}

/// A value of a stride loop, as `start + step * index` in the index of an endless grid.
struct Line {
  double start, step;
};

std::optional<Line> lineOf(const Polynomial &value, const Loop &loop, int axis) {
  const Expr first = Substitution(
      {{Expr::leaf(Op::Counter, Type::I64, loop.id), Expr::constant(0)},
       {Expr::leaf(Op::BlockIdx, Type::U32, axis), Expr::constant(0, Type::U32)}})(value.toExpr());
  const auto line = Polynomial::of(first).linearIn(Expr::leaf(Op::ThreadIdx, Type::U32, axis));
  const std::optional<int64_t> step = line ? line->first.known() : std::nullopt,
                               start = line ? line->second.known() : std::nullopt;
  if (!step || !start)
    return std::nullopt;
  return Line{static_cast<double>(*start), static_cast<double>(*step)};
}

/// Whether the conditions on the way let the bound come so near the end of its type that only the
/// old stride stays within it. No constant need be huge for that.
bool isBoundedNearEnd(const Launch &launch, const Expr &term, int axis, double from, double to) {
  if (term.operands().size() != 2)
    return false;
  const auto line = Polynomial::of(term[0]).linearIn(Expr::leaf(Op::ThreadIdx, Type::U32, axis));
  const double step = static_cast<double>(line ? line->first.known().value_or(1) : 1);
  const auto most = static_cast<double>(UpperBounds(launch.path).of(term[1]).value_or(0));
  return anyNode(term[0], kUsesCounter, [&](const Expr &index) {
    const double end = isSigned(index.type()) ? INT32_MAX : UINT32_MAX;
    return bitsOf(index.type()) == 32 && most + step * from <= end && most + step * to > end;
  });
}

bool overflowsStride(const Instance &before, const Loop &loop, int axis, double from, double to) {
  const bool isHugeInSight =
      showsHugeSize(before.launch, {loop.test, loop.point.context.condition});
  return llvm::any_of(conjunctsOf(loop.test), [&](const Expr &term) {
    if (isBoundedNearEnd(before.launch, term, axis, from, to))
      return true;
    const std::optional<Polynomial> difference = differenceOf(term);
    const std::optional<Line> test = difference ? lineOf(*difference, loop, axis) : std::nullopt;
    // The index may be narrower than its bound, or only a part of what is tested.
    return anyNode(term, kUsesCounter, [&](const Expr &part) {
      if (bitsOf(part.type()) != 32 || !part.uses(usesThread(axis)))
        return false;
      const std::optional<Line> index = lineOf(Polynomial::of(part), loop, axis);
      if (!test || !index || test->step <= 0)
        return isHugeInSight;
      const auto fits = [&](double stride) {
        const double last = index->start + index->step * (stride - test->start / test->step);
        return last >= INT32_MIN && last <= (isSigned(part.type()) ? INT32_MAX : UINT32_MAX);
      };
      return fits(from) && !fits(to);
    });
  });
}

} // namespace

const char *overflowOf(const Reshaping &change, const AxisIndependence &independence, int axis) {
  const Instance &before = change.before;
  const Expr &blocks = change.grid[axis];
  const auto isNarrowSum = [](const Expr &node) {
    return node.op() == Op::Add && bitsOf(node.type()) == 32;
  };
  if (change.block[axis].known() > before.launch.block[axis].known() &&
      anyNode(blocks, kOpen, isNarrowSum) && showsHugeSize(before.launch, {blocks}))
    return "rounding the grid up may then overflow";
  const std::optional<int64_t> from =
                                   (before.launch.grid[axis] * before.launch.block[axis]).known(),
                               to = (blocks * change.block[axis]).known();
  const auto loop = std::ranges::find(before.kernel.loops, independence.loop, &Loop::id);
  const bool overflows =
      independence.kind == AxisIndependence::Kind::Strided && from && to && *to > *from &&
      overflowsStride(before, *loop, axis, static_cast<double>(*from), static_cast<double>(*to));
  return overflows ? "the stride loop's index may then overflow" : nullptr;
}

} // namespace cudalaunch
