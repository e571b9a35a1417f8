// Relates a grid to the kernel's own test of its index.
#pragma once

#include "lint/facts/Kernel.h"
#include "lint/facts/Polynomial.h"

namespace cudalaunch {

/// `perBlock * blockIdx + inner < bound`, along one axis.
struct Guard {
  Polynomial perBlock;
  /// The terms of threadIdx and of loops.
  Polynomial inner;
  Polynomial bound;

  bool operator==(const Guard &) const = default;
};

/// The terms of a condition that bound the block index of the axis from above.
std::vector<Guard> guardsIn(const Expr &condition, int axis);

/// `p` such that a comparison means `p < 0`.
std::optional<Polynomial> differenceOf(const Expr &comparison);

/// A grid extent as a quotient: `extent * divisor` is at least `covered`.
struct Quotient {
  Polynomial divisor, covered;
};
std::optional<Quotient> quotientOf(const Expr &extent);

/// Whether it is proven that `blocks * perBlock >= bound`.
bool covers(const Expr &blocks, const Polynomial &perBlock, const Polynomial &bound);

/// The most that a size can be where some conditions hold. Sizes are taken not to be negative.
class UpperBounds {
public:
  explicit UpperBounds(std::span<const Expr> conditions);
  std::optional<int64_t> of(const Expr &size) const;

private:
  std::vector<Polynomial> negatives_;
};

/// The kernel with the block's extents in place of blockDim.
Kernel withBlock(Kernel kernel, const Dim3 &block);

} // namespace cudalaunch
