#include "lint/model/launch/Guards.h"

#include "lint/facts/Substitution.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <cmath>

namespace cudalaunch {
namespace {

/// A floating-point value that is a whole number.
std::optional<Polynomial> wholeOf(const Expr &real) {
  const Expr value = withoutCasts(real);
  if (value.type() != Type::Float)
    return Polynomial::of(value);
  if (value.op() == Op::Const) {
    const auto number = std::bit_cast<double>(value.value());
    return number == std::floor(number) && std::abs(number) < 1e15
               ? std::optional(Polynomial(static_cast<int64_t>(number)))
               : std::nullopt;
  }
  const auto left = value.op() == Op::Mul ? wholeOf(value[0]) : std::nullopt;
  const auto right = left ? wholeOf(value[1]) : std::nullopt;
  return right ? std::optional(*left * *right) : std::nullopt;
}

/// `n / d` in floating point, rounded up or down. Before rounding down, a constant may be added.
std::optional<Quotient> realQuotientOf(const Expr &real, Op rounding) {
  const bool adds = rounding == Op::Floor && real.op() == Op::Add && real[1].op() == Op::Const;
  const Expr division = adds ? withoutCasts(real[0]) : real;
  const auto dividend = division.op() == Op::Div ? wholeOf(division[0]) : std::nullopt;
  const auto divisor = dividend ? wholeOf(division[1]) : std::nullopt;
  if (!divisor)
    return std::nullopt;
  if (rounding == Op::Ceil)
    return Quotient{*divisor, *dividend};
  const auto added = adds ? wholeOf(Expr::make(Op::Floor, Type::Float,
                                               {real[1] * cast(divisor->toExpr(), Type::Float)}))
                          : Polynomial();
  if (!added)
    return std::nullopt;
  return Quotient{*divisor, *dividend + *added - *divisor + Polynomial(1)};
}

std::optional<Quotient> quotientOfAtom(const Expr &atom) {
  const Expr value = withoutCasts(atom);
  if (value.op() == Op::Ceil || value.op() == Op::Floor) {
    const Expr inner = withoutCasts(value[0]);
    return inner.type() == Type::Float ? realQuotientOf(inner, value.op()) : quotientOf(inner);
  }
  // An extent is an integer, so a conversion has cut this off.
  if (value.type() == Type::Float)
    return realQuotientOf(value, Op::Floor);
  if (value.op() == Op::Max && (value[0].is(1) || value[1].is(1)))
    return quotientOf(value[value[0].is(1) ? 1 : 0]);
  const bool shifts = value.op() == Op::Shr && value[1].known() > 0 && value[1].value() < 32;
  if (value.op() != Op::Div && !shifts)
    return std::nullopt;
  const Polynomial divisor =
      shifts ? Polynomial(int64_t{1} << value[1].value()) : Polynomial::of(value[1]);
  return Quotient{divisor, Polynomial::of(value[0]) - divisor + Polynomial(1)};
}

/// A quotient plus a constant.
std::optional<Quotient> plainQuotientOf(const Expr &extent) {
  const Polynomial sum = Polynomial::of(extent);
  const Polynomial rest = sum - Polynomial(sum.constantTerm());
  if (rest.terms().size() != 1 || rest.terms().begin()->first.size() != 1 ||
      rest.terms().begin()->second != 1)
    return std::nullopt;
  std::optional<Quotient> quotient = quotientOfAtom(rest.terms().begin()->first.front());
  if (quotient)
    quotient->covered = quotient->covered + quotient->divisor * Polynomial(sum.constantTerm());
  return quotient;
}

/// `n / d + (n % d != 0)`, however the test is spelled.
std::optional<Quotient> quotientWithRemainder(const Expr &extent) {
  std::optional<Expr> remainder;
  forEachNode(extent, kUsesAnything, [&](const Expr &node) {
    if (node.op() == Op::Rem)
      remainder = node;
  });
  if (!remainder)
    return std::nullopt;
  const Polynomial floor = Polynomial::of(binary(Op::Div, (*remainder)[0], (*remainder)[1]));
  for (const int64_t left : {0, 1, 2, 1 << 20})
    if (Polynomial::of(replace(extent, *remainder, Expr::constant(left, remainder->type()))) -
            floor !=
        Polynomial(left == 0 ? 0 : 1))
      return std::nullopt;
  return Quotient{Polynomial::of((*remainder)[1]), Polynomial::of((*remainder)[0])};
}

} // namespace

std::optional<Polynomial> differenceOf(const Expr &comparison) {
  const bool isNegated = comparison.op() == Op::Not;
  const Expr test = isNegated ? comparison[0] : comparison;
  if ((test.op() != Op::Lt && test.op() != Op::Le) || test[0].type() == Type::Float ||
      test[0].type() == Type::Pointer)
    return std::nullopt;
  const Polynomial strict =
      Polynomial::of(test[0]) - Polynomial::of(test[1]) - Polynomial(test.op() == Op::Le ? 1 : 0);
  return isNegated ? Polynomial(-1) - strict : strict;
}

std::vector<Guard> guardsIn(const Expr &condition, int axis) {
  constexpr Uses kInner = kUsesThread | kUsesCounter;
  std::vector<Guard> guards;
  for (const Expr &term : conjunctsOf(condition)) {
    if (!term.uses(usesBlock(axis)) ||
        term.uses((kUsesBlock & ~usesBlock(axis)) | kUsesGridDim | kUsesData | kUsesLoad))
      continue;
    const std::optional<Polynomial> difference = differenceOf(term);
    const auto line =
        difference ? difference->linearIn(Expr::leaf(Op::BlockIdx, Type::U32, axis)) : std::nullopt;
    if (!line || line->first.terms().size() != 1 || line->first.terms().begin()->second < 0 ||
        line->first.toExpr().uses(kInner))
      continue;
    const Polynomial inner = line->second.termsUsing(kInner);
    guards.push_back({line->first, inner, inner - line->second});
  }
  return guards;
}

std::optional<Quotient> quotientOf(const Expr &extent) {
  const std::optional<Quotient> plain = plainQuotientOf(extent);
  return plain ? plain : quotientWithRemainder(extent);
}

bool covers(const Expr &blocks, const Polynomial &perBlock, const Polynomial &bound) {
  if ((Polynomial::of(blocks) * perBlock - bound).known() >= 0)
    return true;
  const std::optional<Quotient> quotient = quotientOf(blocks);
  return quotient && (perBlock - quotient->divisor).known() >= 0 &&
         (quotient->covered - bound).known() >= 0;
}

UpperBounds::UpperBounds(std::span<const Expr> conditions) {
  for (const Expr &condition : conditions)
    if (std::optional<Polynomial> difference = differenceOf(condition))
      negatives_.push_back(std::move(*difference));
}

std::optional<int64_t> UpperBounds::of(const Expr &size) const {
  constexpr int kMaxDepth = 16;
  if (size.known() || size.type() == Type::Float || size.depth() > kMaxDepth)
    return size.known();
  std::optional<int64_t> least;
  const auto offer = [&](std::optional<int64_t> bound) {
    if (bound >= 0 && *bound <= INT32_MAX && (!least || bound < least))
      least = bound;
  };
  const Polynomial own = Polynomial::of(size);
  for (const Polynomial &negative : negatives_)
    if (llvm::all_of(llvm::make_first_range(negative.terms()), [&](const auto &atoms) {
          return atoms.empty() || own.terms().contains(atoms);
        }))
      offer((own - negative - Polynomial(1)).known());
  if (bitsOf(size.type()) < 32)
    offer((int64_t{1} << bitsOf(size.type())) - 1);
  if (size.isLeaf())
    return least;
  const std::optional<int64_t> a = of(size[size.op() == Op::Select ? 1 : 0]);
  const Expr &last = size.operands().back();
  const std::optional<int64_t> b = size.operands().size() > 1 ? of(last) : a;
  if (size.op() == Op::Cast || size.op() == Op::Min)
    offer(a);
  if (size.op() == Op::Min || size.op() == Op::Rem)
    offer(b);
  if (a && b && (size.op() == Op::Max || size.op() == Op::Select))
    offer(std::max(a, b));
  // The product of two negative factors has no such bound.
  const auto isNonNegative = [&](const Expr &factor) {
    return factor.known() >= 0 || !isSigned(factor.type()) ||
           llvm::any_of(negatives_, [own = Polynomial::of(factor)](const Polynomial &negative) {
             return (own + negative).known() >= -1;
           });
  };
  if (a && b &&
      (size.op() == Op::Add ||
       (size.op() == Op::Mul && llvm::any_of(size.operands(), isNonNegative)) ||
       (last.known() && (size.op() == Op::Sub || size.op() == Op::Div || size.op() == Op::Shr))))
    offer(binary(size.op(), Expr::constant(*a), Expr::constant(*b)).known());
  return least;
}

Kernel withBlock(Kernel kernel, const Dim3 &block) {
  Substitution extents(kUsesBlockDim, [&](const Expr &node) {
    return node.op() == Op::BlockDim ? std::optional(block[node.value()]) : std::nullopt;
  });
  forEachExpr(kernel, [&](Expr &value) { extents.apply(value); });
  return kernel;
}

} // namespace cudalaunch
