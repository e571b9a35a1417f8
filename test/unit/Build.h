// Facts made by hand, for the tests of the model.
#pragma once

#include "lint/facts/Facts.h"

namespace cudalaunch {

inline Expr number(int64_t value, Type type = Type::U32) { return Expr::constant(value, type); }
inline Expr input(int64_t index, const char *name) {
  return Expr::leaf(Op::Input, Type::U32, slot(index, 0), name);
}
inline Expr array(int64_t index) { return Expr::leaf(Op::Param, Type::Pointer, slot(index, 0)); }
inline Expr alongX(Op op) { return Expr::leaf(op, Type::U32, 0); }
inline Expr globalIndex() {
  return alongX(Op::BlockIdx) * alongX(Op::BlockDim) + alongX(Op::ThreadIdx);
}
inline Expr less(const Expr &a, const Expr &b) { return binary(Op::Lt, a, b); }
inline Expr roundedUp(const Expr &count, int64_t step) {
  return binary(Op::Div, count + number(step - 1), number(step));
}
inline Dim3 flat(const Expr &x) { return {x, number(1), number(1)}; }

/// Of a 4-byte element.
inline Access storeTo(const Expr &root, const Expr &index,
                      const Expr &condition = Expr::boolean(true)) {
  return {{.context = {condition, {}}},
          {.space = Space::Global,
           .kind = AccessKind::Store,
           .address = advance(root, cast(index, Type::I64) * Expr::constant(4)),
           .bytes = 4,
           .width = 4,
           .type = Type::I32}};
}

} // namespace cudalaunch
