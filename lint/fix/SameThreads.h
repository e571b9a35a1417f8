// Whether a launch with another grid and block runs the same threads, or the same iterations.
#pragma once

#include "lint/fix/Equivalence.h"
#include "lint/model/launch/Binding.h"

namespace cudalaunch {

struct Reshaping {
  /// The launch as it was, with its kernel bound.
  Instance before;
  /// The new shape, along the old axes.
  Dim3 grid, block;
  /// Whether the GPU sees the new x as y, and y as x.
  bool isSwapped = false;
  /// Whether the launch holds what its callers pass, and the conditions on the way to it.
  bool knowsCallers = true;
  /// Whether the independence of a stride loop's iterations must follow from this launch.
  bool provesIndependence = true;
  bool usesFloat = false;
};

/// Nothing if the new shape is legal whenever the old one is, and does the same work.
std::optional<Objection> compareThreads(const Reshaping &change);

} // namespace cudalaunch
