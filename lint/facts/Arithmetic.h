// C++ arithmetic on concrete values. Constant folding and warp evaluation share it, so they agree.
#pragma once

#include "lint/facts/Expr.h"

#include <algorithm>
#include <bit>

namespace cudalaunch {

/// Truncates to the type's width, as a conversion does.
inline int64_t wrap(int64_t value, Type type) {
  switch (type) {
  case Type::Bool:
    return value != 0 ? 1 : 0;
  case Type::I8:
    return static_cast<int64_t>(static_cast<uint64_t>(value) << 56) >> 56;
  case Type::U8:
    return static_cast<uint8_t>(value);
  case Type::I16:
    return static_cast<int16_t>(value);
  case Type::U16:
    return static_cast<uint16_t>(value);
  case Type::I32:
    return static_cast<int32_t>(value);
  case Type::U32:
    return static_cast<uint32_t>(value);
  default:
    return value;
  }
}

/// `base` to the power of `exponent`, unless that leaves 64 bits.
std::optional<int64_t> power(int64_t base, int64_t exponent);

/// A two-operand operation on integers of type `operand`, before wrapping. Nothing if undefined.
[[gnu::always_inline]] inline std::optional<int64_t> applyInteger(Op op, Type operand, int64_t a,
                                                                  int64_t b) {
  const auto ua = static_cast<uint64_t>(a);
  const auto ub = static_cast<uint64_t>(b);
  const bool wide = operand == Type::U64;
  switch (op) {
  case Op::Add:
    return static_cast<int64_t>(ua + ub);
  case Op::Sub:
    return static_cast<int64_t>(ua - ub);
  case Op::Mul:
    return static_cast<int64_t>(ua * ub);
  case Op::Div:
  case Op::Rem:
    if (b == 0 || (a == INT64_MIN && b == -1))
      return std::nullopt;
    // Most divisors in index math are powers of two, and a division takes twenty times as long.
    if (a >= 0 && b > 0 && std::has_single_bit(ub))
      return op == Op::Div ? a >> std::countr_zero(ub) : a & (b - 1);
    if (wide)
      return static_cast<int64_t>(op == Op::Div ? ua / ub : ua % ub);
    return op == Op::Div ? a / b : a % b;
  case Op::Shl:
    return ub < 63 ? std::optional(static_cast<int64_t>(ua << ub)) : std::nullopt;
  case Op::Shr:
    if (ub > 63)
      return std::nullopt;
    return wide ? static_cast<int64_t>(ua >> ub) : a >> b;
  case Op::Pow:
    return power(a, b);
  case Op::And:
    return a & b;
  case Op::Or:
    return a | b;
  case Op::Xor:
    return a ^ b;
  case Op::Min:
    return wide ? static_cast<int64_t>(std::min(ua, ub)) : std::min(a, b);
  case Op::Max:
    return wide ? static_cast<int64_t>(std::max(ua, ub)) : std::max(a, b);
  case Op::Lt:
    return wide ? ua < ub : a < b;
  case Op::Le:
    return wide ? ua <= ub : a <= b;
  case Op::Eq:
    return a == b;
  default:
    return std::nullopt;
  }
}

/// Any one- or two-operand operation, floating-point ones too. `b` is ignored by the former.
std::optional<int64_t> applyOp(Op op, Type result, Type operand, int64_t a, int64_t b);

} // namespace cudalaunch
