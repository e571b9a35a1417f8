#include "lint/facts/Address.h"

namespace cudalaunch {

std::optional<Expr> pointerIn(const Expr &integer) {
  if (integer.type() == Type::Pointer)
    return integer;
  if (bitsOf(integer.type()) < 32 || integer.type() == Type::Float)
    return std::nullopt;
  if (integer.op() == Op::Cast)
    return pointerIn(integer[0]);
  if (integer.op() == Op::Select) {
    const std::optional<Expr> then = pointerIn(integer[1]);
    const std::optional<Expr> otherwise = then ? pointerIn(integer[2]) : std::nullopt;
    return then && otherwise ? std::optional(select(integer[0], *then, *otherwise)) : std::nullopt;
  }
  if (integer.op() != Op::Add && integer.op() != Op::Sub)
    return std::nullopt;
  const auto bytesOf = [](const Expr &term) {
    return cast(term.known() && term.type() == Type::U32 ? cast(term, Type::I32) : term, Type::I64);
  };
  const std::optional<Expr> left = pointerIn(integer[0]), right = pointerIn(integer[1]);
  if (left && !right)
    return advance(*left, integer.op() == Op::Add ? bytesOf(integer[1])
                                                  : Expr::constant(0) - bytesOf(integer[1]));
  return right && !left && integer.op() == Op::Add
             ? std::optional(advance(*right, bytesOf(integer[0])))
             : std::nullopt;
}

} // namespace cudalaunch
