// Estimates where a texture is read. Floats are unknowns, so a coordinate is taken to move as the
// integers that it is made from do: one texel for each step, however it is scaled.
#pragma once

#include "lint/facts/Expr.h"

#include <llvm/ADT/DenseMap.h>

namespace cudalaunch {

class Texels {
public:
  /// The float is the integer, converted.
  void convert(const Expr &result, const Expr &integer);
  /// The float is `a op b`.
  void combine(const Expr &result, Op op, const Expr &a, const Expr &b);

  /// Bytes into the texture. Nothing if a coordinate follows no integer.
  std::optional<Expr> offsetOf(const Expr &x, const std::optional<Expr> &y, int64_t bytes) const;

private:
  std::optional<Expr> positionOf(const Expr &coordinate) const;

  llvm::DenseMap<uint64_t, Expr> positions_;
};

} // namespace cudalaunch
