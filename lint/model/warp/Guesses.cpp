#include "lint/model/warp/Guesses.h"

#include "lint/facts/Arithmetic.h"

#include <bit>

namespace cudalaunch {

int64_t Guesses::valueOf(const Expr &symbol) {
  const int64_t order = order_.try_emplace(keyOf(symbol), order_.size()).first->second;
  // Arrays start on a boundary and far apart, as cudaMalloc leaves them.
  if (symbol.type() == Type::Pointer)
    return (order + 1) * kArraySpacing;
  if (symbol.type() == Type::Bool)
    return kind_ == Kind::Odd ? 0 : 1;
  int64_t size = int64_t{128} << order % 3;
  if (kind_ != Kind::PowerOfTwo)
    size = kind_ == Kind::Aligned ? 32 * (33 + 2 * (order % 8)) : 1001 + 2 * (order % 8);
  return symbol.type() == Type::Float ? std::bit_cast<int64_t>(static_cast<double>(size))
                                      : wrap(size, symbol.type());
}

} // namespace cudalaunch
