#include "lint/extract/Induction.h"

#include "lint/facts/Polynomial.h"
#include "lint/facts/Substitution.h"

#include <algorithm>

namespace cudalaunch {
namespace {

using Invariant = std::function<bool(const Expr &)>;

std::optional<Expr> closedForm(const Recurrence &variable, const Expr &counter,
                               const Invariant &isInvariant) {
  const Expr &self = variable.placeholder;
  if (variable.next == self)
    return variable.initial;
  if (self.type() == Type::Float || self.type() == Type::Bool)
    return std::nullopt;
  const Expr initial = cast(variable.initial, Type::I64);
  const Expr next = withoutCasts(variable.next);
  if (!next.isLeaf() && withoutCasts(next[0]) == self && isInvariant(next.operands().back())) {
    const Expr by = cast(next.operands().back(), Type::I64);
    if (next.op() == Op::Shr || next.op() == Op::Shl)
      return binary(next.op(), initial, by * counter);
    if (next.op() == Op::Div)
      return binary(Op::Div, initial, binary(Op::Pow, by, counter));
  }
  const auto line = Polynomial::of(next).linearIn(self);
  if (!line)
    return std::nullopt;
  const Expr factor = line->first.toExpr();
  const Expr step = line->second.toExpr();
  if (factor.is(1) && isInvariant(step))
    return initial + step * counter;
  if (step.is(0) && !factor.is(0) && isInvariant(factor))
    return initial * binary(Op::Pow, factor, counter);
  return std::nullopt;
}

bool isUniform(const Recurrence &variable) {
  const Expr rest = replace(variable.next, variable.placeholder,
                            cast(variable.initial, variable.placeholder.type()));
  constexpr Uses kVarying = kUsesThread | kUsesData | kUsesLoad;
  return !variable.initial.uses(kVarying) && !rest.uses(kVarying) &&
         variable.placeholder.type() != Type::Float;
}

} // namespace

std::vector<std::pair<Expr, Expr>> solve(std::vector<Recurrence> open, const Expr &counter) {
  const Invariant isInvariant = [&](const Expr &value) {
    bool invariant = true;
    forEachNode(value, kUsesData | kUsesUnknown | kUsesCounter, [&](const Expr &node) {
      if (node.isLeaf())
        invariant = invariant && node != counter &&
                    std::ranges::find(open, node, &Recurrence::placeholder) == open.end();
    });
    return invariant;
  };
  std::vector<std::pair<Expr, Expr>> solved;
  // One variable's step may be another, which turns out not to change.
  for (size_t before = SIZE_MAX; open.size() < before;) {
    before = open.size();
    for (size_t i = open.size(); i-- > 0;) {
      if (const std::optional<Expr> form = closedForm(open[i], counter, isInvariant)) {
        solved.emplace_back(open[i].placeholder, cast(*form, open[i].placeholder.type()));
        open.erase(open.begin() + static_cast<std::ptrdiff_t>(i));
      }
    }
    Substitution known(solved);
    for (Recurrence &variable : open)
      known.apply(variable.next);
  }
  for (const Recurrence &variable : open) {
    const Expr &self = variable.placeholder;
    solved.emplace_back(self, isUniform(variable)
                                  ? Expr::leaf(Op::Unknown, self.type(), self.value(), self.name())
                                  : self);
  }
  return solved;
}

std::optional<int64_t> constantTrips(const Expr &continues, const Expr &counter, int64_t most) {
  if (continues.uses(kUsesThread | kUsesBlock | kUsesBlockDim | kUsesGridDim | kUsesParam |
                     kUsesInput | kUsesUnknown | kUsesData | kUsesLoad))
    return std::nullopt;
  for (int64_t trips = 0; trips <= most; ++trips) {
    const std::optional<int64_t> again = replace(continues, counter, Expr::constant(trips)).known();
    if (again != 1)
      return again ? std::optional(trips) : std::nullopt;
  }
  return std::nullopt;
}

} // namespace cudalaunch
