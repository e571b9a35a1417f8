// Stands values in for the sizes that the code does not show.
#pragma once

#include "lint/facts/Expr.h"

#include <llvm/ADT/DenseMap.h>

namespace cudalaunch {

class Guesses {
public:
  /// What holds under all three is taken to hold for any large size.
  enum class Kind : uint8_t { Aligned, Odd, PowerOfTwo };
  /// Arrays start at multiples of this.
  static constexpr int64_t kArraySpacing = int64_t{1} << 44;

  explicit Guesses(Kind kind) : kind_(kind) {}
  /// Different symbols get different values, by the order in which they are asked for.
  int64_t valueOf(const Expr &symbol);
  bool has(const Expr &symbol) const { return order_.contains(keyOf(symbol)); }

private:
  /// A size that is loaded twice is taken to be the same.
  static uint64_t keyOf(const Expr &symbol) {
    return symbol.op() == Op::Load ? ~symbol[0].hash() : symbol.hash();
  }

  Kind kind_;
  llvm::DenseMap<uint64_t, int64_t> order_;
};

} // namespace cudalaunch
