// Replaces parts of expressions: how a launch's arguments reach its kernel's index math.
#pragma once

#include "lint/facts/Expr.h"

#include <llvm/ADT/DenseMap.h>

namespace cudalaunch {

/// Applies one rule to many expressions, and rebuilds what they share only once. A replacement is
/// not searched again.
class Substitution {
public:
  using Rule = std::function<std::optional<Expr>(const Expr &)>;

  /// `rule` sees only the nodes that use `mask`, outermost first.
  Substitution(Uses mask, Rule rule) : mask_(mask), rule_(std::move(rule)) {}
  /// Replaces each key by its value.
  explicit Substitution(const std::vector<std::pair<Expr, Expr>> &pairs);

  Expr operator()(const Expr &value);
  void apply(Expr &value) { value = (*this)(value); }

private:
  Uses mask_ = 0;
  Rule rule_;
  llvm::DenseMap<uint64_t, Expr> done_;
};

inline Expr replace(const Expr &value, const Expr &from, const Expr &to) {
  return Substitution({{from, to}})(value);
}

/// Exchanges x and y in the built-in indices and extents.
Substitution exchangeOfAxes();

} // namespace cudalaunch
