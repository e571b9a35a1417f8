#include "lint/facts/Arithmetic.h"

#include <bit>
#include <cmath>

namespace cudalaunch {
namespace {

std::optional<double> applyReal(Op op, double a, double b) {
  switch (op) {
  case Op::Cast:
    return a;
  case Op::Ceil:
    return std::ceil(a);
  case Op::Floor:
    return std::floor(a);
  case Op::Sqrt:
    return std::sqrt(a);
  case Op::Add:
    return a + b;
  case Op::Sub:
    return a - b;
  case Op::Mul:
    return a * b;
  case Op::Div:
    return a / b;
  case Op::Pow:
    return std::pow(a, b);
  case Op::Min:
    return std::min(a, b);
  case Op::Max:
    return std::max(a, b);
  case Op::Lt:
    return a < b;
  case Op::Le:
    return a <= b;
  case Op::Eq:
    return a == b;
  default:
    return std::nullopt;
  }
}

} // namespace

std::optional<int64_t> power(int64_t base, int64_t exponent) {
  if (exponent < 0 || exponent > 63)
    return std::nullopt;
  int64_t result = 1;
  for (int64_t i = 0; i < exponent; ++i)
    if (__builtin_mul_overflow(result, base, &result))
      return std::nullopt;
  return result;
}

std::optional<int64_t> applyOp(Op op, Type result, Type operand, int64_t a, int64_t b) {
  if (operand == Type::Float) {
    const auto value = applyReal(op, std::bit_cast<double>(a), std::bit_cast<double>(b));
    if (!value || !(std::abs(*value) < 9e18))
      return std::nullopt;
    if (result == Type::Float)
      return std::bit_cast<int64_t>(*value);
    return result == Type::Bool ? *value != 0 : wrap(static_cast<int64_t>(*value), result);
  }
  if (op == Op::Cast)
    return result == Type::Float ? std::bit_cast<int64_t>(static_cast<double>(a)) : wrap(a, result);
  if (op == Op::Not)
    return a == 0;
  const std::optional<int64_t> value = applyInteger(op, operand, a, b);
  return value ? std::optional(wrap(*value, result)) : std::nullopt;
}

} // namespace cudalaunch
