// How much of what a kernel tests its index against is reached by the launch's threads.
#pragma once

#include "lint/model/launch/Binding.h"
#include "lint/model/launch/Guards.h"

namespace cudalaunch {

/// One axis of a kernel that writes global memory only under `index < bound`.
struct AxisCoverage {
  /// The first such store.
  const Access *store = nullptr;
  Expr bound;
  /// How far the index moves from block to block, and how far the threads of one block spread.
  Expr perBlock, spread;
  /// Whether each thread writes one scalar of each array, so that the bound counts its elements.
  bool isOneEach = true;
  /// Whether every other global access is under the guard too, so that a thread past it is idle.
  bool guardsAll = true;
};

/// Nothing when the kernel has no one guard along the axis, or loops over more than a block's part.
std::optional<AxisCoverage> coverageOf(const Instance &launch, int axis);

/// Whether the launch is one of several that share the work: chunks from a loop or at an offset, or
/// a main part whose tail another launch of `file` takes.
bool isPartOfSeveral(const Launch &launch, const Kernel &unbound, const FileFacts &file, int axis,
                     const AxisCoverage &coverage);

/// Whether a launch beside it may take the items from `covered` up to `count`.
bool isFollowedByTail(const Launch &launch, const FileFacts &file, int64_t covered, int64_t count);

} // namespace cudalaunch
