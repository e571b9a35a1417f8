// A normal form for index arithmetic, so that `(y * w + x) * 4` equals `4 * x + w * 4 * y`.
//
// It takes integers as unbounded: casts vanish and nothing overflows. Whatever is not a sum or a
// product is an atom, with its operands in normal form.
#pragma once

#include "lint/facts/Expr.h"

#include <map>

namespace cudalaunch {

class Polynomial {
public:
  /// A product of atoms, sorted. The empty one is 1.
  using Monomial = llvm::SmallVector<Expr, 2>;

  Polynomial() = default;
  explicit Polynomial(int64_t constant);
  static Polynomial of(const Expr &value);

  const std::map<Monomial, int64_t> &terms() const { return terms_; }
  std::optional<int64_t> known() const;
  int64_t constantTerm() const;
  Expr toExpr() const;
  Polynomial termsIf(llvm::function_ref<bool(const Monomial &, int64_t coefficient)> keeps) const;
  Polynomial termsUsing(Uses mask) const;

  /// `a` and `b` such that this is `a * atom + b`, if neither then holds the atom.
  std::optional<std::pair<Polynomial, Polynomial>> linearIn(const Expr &atom) const;

  Polynomial operator+(const Polynomial &other) const;
  Polynomial operator-(const Polynomial &other) const { return *this + other * Polynomial(-1); }
  Polynomial operator*(const Polynomial &other) const;
  bool operator==(const Polynomial &other) const = default;

private:
  friend class Normalizer;
  void add(const Monomial &monomial, int64_t coefficient);

  std::map<Monomial, int64_t> terms_;
};

} // namespace cudalaunch
