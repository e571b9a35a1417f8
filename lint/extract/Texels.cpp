#include "lint/extract/Texels.h"

namespace cudalaunch {

void Texels::convert(const Expr &result, const Expr &integer) {
  if (integer.uses(kUsesThread | kUsesBlock | kUsesData))
    positions_[result.hash()] = cast(integer, Type::I64);
}

void Texels::combine(const Expr &result, Op op, const Expr &a, const Expr &b) {
  if (!positions_.contains(a.hash()) && !positions_.contains(b.hash()))
    return;
  const std::optional<Expr> left = positionOf(a), right = positionOf(b);
  const Expr none = Expr::constant(0);
  if (op == Op::Add || op == Op::Sub)
    positions_[result.hash()] = binary(op, left.value_or(none), right.value_or(none));
  else if (positions_.contains(a.hash()) != positions_.contains(b.hash()))
    positions_[result.hash()] = (positions_.contains(a.hash()) ? left : right).value_or(none);
}

std::optional<Expr> Texels::positionOf(const Expr &coordinate) const {
  if (coordinate.type() != Type::Float || coordinate.op() == Op::Const)
    return cast(coordinate, Type::I64);
  const auto found = positions_.find(coordinate.hash());
  return found == positions_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Expr> Texels::offsetOf(const Expr &x, const std::optional<Expr> &y,
                                     int64_t bytes) const {
  const std::optional<Expr> column = positionOf(x), row = y ? positionOf(*y) : Expr::constant(0);
  if (!column || !row)
    return std::nullopt;
  const Expr byte = *column * Expr::constant(bytes);
  if (!y)
    return byte;
  // A CUDA array lies in tiles: a sector is 16 bytes of two rows, and a line 32 bytes of four.
  const auto bits = [](const Expr &value, int64_t mask, int64_t factor) {
    return binary(Op::And, value, Expr::constant(mask)) * Expr::constant(factor);
  };
  constexpr int64_t kLongestRow = 1 << 20;
  return bits(byte, 15, 1) + bits(*row, 1, 16) + bits(byte, 16, 2) + bits(*row, 2, 32) +
         bits(byte, kLongestRow - 32, 4) + bits(*row, kLongestRow - 4, kLongestRow);
}

} // namespace cudalaunch
