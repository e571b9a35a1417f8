#pragma once

#include "lint/facts/Operation.h"

#include <array>
#include <cstdint>
#include <string>

namespace cudalaunch {

constexpr int kMaxBlockThreads = 1024;

constexpr int64_t ceilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }

/// The extents of a block.
struct Shape {
  int64_t x = 1, y = 1, z = 1;

  int64_t operator[](int axis) const { return std::array{x, y, z}[axis]; }
  int64_t &operator[](int axis) { return *std::array{&x, &y, &z}[axis]; }
  int64_t threads() const { return x * y * z; }
  int64_t warps() const { return ceilDiv(threads(), kWarpSize); }
  /// Whether a warp spans several rows.
  bool isNarrow() const { return x < kWarpSize && y * z > 1; }
  /// The axis along which adjacent lanes differ.
  int laneAxis() const {
    if (x > 1 || y * z == 1)
      return 0;
    return y > 1 ? 1 : 2;
  }
  /// "256", "32x8" or "8x4x2".
  std::string text() const {
    return std::to_string(x) + (y * z > 1 ? "x" + std::to_string(y) : "") +
           (z > 1 ? "x" + std::to_string(z) : "");
  }
  auto operator<=>(const Shape &) const = default;
};

} // namespace cudalaunch
