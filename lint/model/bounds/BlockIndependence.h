// Whether a launch's block can change without changing what the kernel computes.
#pragma once

#include "lint/model/launch/Binding.h"
#include "lint/model/launch/Guards.h"

namespace cudalaunch {

struct AxisIndependence {
  enum class Kind : uint8_t {
    /// The block and the grid must stay as they are along this axis.
    Fixed,
    /// The kernel sees the global index alone, and tests it against `bounds`.
    Guarded,
    /// It sees the global index alone and does not test it, so the threads must stay as many.
    Exact,
    /// A grid-stride loop: any block and any grid will do.
    Strided,
  };
  /// How another block may do along an axis that is Fixed.
  enum class Unproven : uint8_t {
    None,
    /// The kernel sees the global index alone, so that only a guard is wanting.
    LacksGuard,
    /// Its indices follow blockDim, so the grid would keep as many threads.
    SameThreads,
    /// Its loops step by blockDim, so the grid would stay.
    SameBlocks,
  };
  Kind kind = Kind::Fixed;
  /// The index is under one of these wherever the kernel touches memory.
  std::vector<Polynomial> bounds = {};
  /// The conditions in which those tests stand, as C++ computes them.
  std::vector<Expr> conditions = {};
  /// For Strided: the loop's id.
  int64_t loop = 0;
  /// For Exact: the count that the grid is rounded down from, if the code does not show it. The
  /// threads stay as many only if both blocks divide it.
  std::optional<Polynomial> dividend = {};
  Unproven unproven = Unproven::None;

  bool mayChange() const { return kind != Kind::Fixed || unproven != Unproven::None; }
  bool keepsGrid() const { return kind == Kind::Strided || unproven == Unproven::SameBlocks; }
};

struct BlockIndependence {
  std::array<AxisIndependence, 3> axes = {};
  /// Set when no axis is free.
  std::optional<Remark> dependence = {};

  /// Whether another block may do, at least under a condition.
  bool mayChange() const { return std::ranges::any_of(axes, &AxisIndependence::mayChange); }
};

/// `kernel` is bound to the launch's arguments, and the launch's block is known.
BlockIndependence independenceOf(const Kernel &kernel, const Dim3 &grid, const Shape &block);

} // namespace cudalaunch
