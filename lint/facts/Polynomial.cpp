#include "lint/facts/Polynomial.h"

#include <algorithm>
#include <unordered_map>

namespace cudalaunch {

class Normalizer {
public:
  const Polynomial &operator()(const Expr &value) {
    const auto found = done_.find(value.hashWithNames());
    return found != done_.end()
               ? found->second
               : done_.emplace(value.hashWithNames(), normalize(value)).first->second;
  }
  size_t size() const { return done_.size(); }

private:
  // Past these a product stays one atom, so repeated squaring cannot explode.
  static constexpr size_t kMaxTerms = 128, kMaxDegree = 12;

  static Polynomial atom(const Expr &value) {
    if (const std::optional<int64_t> constant = value.known())
      return Polynomial(*constant);
    Polynomial result;
    result.add({value}, 1);
    return result;
  }

  static size_t degree(const Polynomial &polynomial) {
    size_t most = 0;
    for (const auto &[monomial, coefficient] : polynomial.terms())
      most = std::max(most, monomial.size());
    return most;
  }

  Polynomial normalize(const Expr &value) {
    if (value.isLeaf() || value.type() == Type::Float)
      return atom(value);
    const bool integral = value[0].type() != Type::Float;
    if (value.op() == Op::Cast && integral && bitsOf(value.type()) >= 32)
      return (*this)(value[0]);
    if (value.op() == Op::Add)
      return (*this)(value[0]) + (*this)(value[1]);
    if (value.op() == Op::Sub)
      return (*this)(value[0]) - (*this)(value[1]);
    if (value.op() == Op::Shl && value[1].known() && value[1].value() >= 0 && value[1].value() < 62)
      return (*this)(value[0]) * Polynomial(int64_t{1} << value[1].value());
    if (value.op() == Op::Mul) {
      const Polynomial &a = (*this)(value[0]);
      const Polynomial &b = (*this)(value[1]);
      if (a.terms().size() * b.terms().size() <= kMaxTerms && degree(a) + degree(b) <= kMaxDegree)
        return a * b;
    }
    llvm::SmallVector<Expr, 3> operands;
    for (const Expr &operand : value.operands())
      operands.push_back(rebuilt(operand));
    const bool widens = bitsOf(value.type()) >= 32 && value.type() != Type::Pointer;
    return atom(Expr::make(value.op(), widens ? Type::I64 : value.type(), operands));
  }

  Expr rebuilt(const Expr &value) {
    if (value.type() == Type::Float)
      return value;
    if (value.type() == Type::Pointer)
      return advance(rootOf(value), (*this)(offsetOf(value)).toExpr());
    const Expr sum = (*this)(value).toExpr();
    return value.type() == Type::Bool ? cast(withoutCasts(sum), Type::Bool) : sum;
  }

  std::unordered_map<uint64_t, Polynomial> done_;
};

Polynomial::Polynomial(int64_t constant) { add({}, constant); }

Polynomial Polynomial::of(const Expr &value) {
  // The addresses of one kernel share most of their parts, and many rules ask about each.
  constexpr size_t kMaxKept = 8192;
  static Normalizer normalizer;
  if (normalizer.size() > kMaxKept)
    normalizer = {};
  return normalizer(value);
}

void Polynomial::add(const Monomial &monomial, int64_t coefficient) {
  int64_t &sum = terms_[monomial];
  sum = static_cast<int64_t>(static_cast<uint64_t>(sum) + static_cast<uint64_t>(coefficient));
  if (sum == 0)
    terms_.erase(monomial);
}

int64_t Polynomial::constantTerm() const {
  const auto found = terms_.find({});
  return found == terms_.end() ? 0 : found->second;
}

std::optional<int64_t> Polynomial::known() const {
  return terms_.size() == terms_.count({}) ? std::optional(constantTerm()) : std::nullopt;
}

Polynomial Polynomial::termsIf(llvm::function_ref<bool(const Monomial &, int64_t)> keeps) const {
  Polynomial part;
  for (const auto &[monomial, coefficient] : terms_)
    if (keeps(monomial, coefficient))
      part.add(monomial, coefficient);
  return part;
}

Polynomial Polynomial::termsUsing(Uses mask) const {
  return termsIf([&](const Monomial &monomial, int64_t) {
    return std::ranges::any_of(monomial, [&](const Expr &atom) { return atom.uses(mask); });
  });
}

Expr Polynomial::toExpr() const {
  Expr sum = Expr::constant(0);
  for (const auto &[monomial, coefficient] : terms_) {
    Expr product = Expr::constant(coefficient);
    for (const Expr &atom : monomial)
      product = product * cast(atom, Type::I64);
    sum = product + sum;
  }
  return sum;
}

std::optional<std::pair<Polynomial, Polynomial>> Polynomial::linearIn(const Expr &atom) const {
  Polynomial slope;
  Polynomial rest;
  for (const auto &[monomial, coefficient] : terms_) {
    Monomial others = monomial;
    const auto found = std::ranges::find(others, atom);
    const bool sloped = found != others.end();
    if (sloped)
      others.erase(found);
    if (std::ranges::any_of(others, [&](const Expr &other) { return contains(other, atom); }))
      return std::nullopt;
    (sloped ? slope : rest).add(others, coefficient);
  }
  return std::pair(slope, rest);
}

Polynomial Polynomial::operator+(const Polynomial &other) const {
  Polynomial sum = *this;
  for (const auto &[monomial, coefficient] : other.terms_)
    sum.add(monomial, coefficient);
  return sum;
}

Polynomial Polynomial::operator*(const Polynomial &other) const {
  Polynomial product;
  for (const auto &[a, x] : terms_) {
    for (const auto &[b, y] : other.terms_) {
      Monomial merged;
      std::ranges::merge(a, b, std::back_inserter(merged));
      product.add(merged,
                  static_cast<int64_t>(static_cast<uint64_t>(x) * static_cast<uint64_t>(y)));
    }
  }
  return product;
}

} // namespace cudalaunch
