// Whether a kernel that no proof frees from its block is written for any block all the same. Only
// advice rests on this, never an edit.
#pragma once

#include "lint/model/bounds/BlockIndependence.h"
#include "lint/model/warp/Execution.h"

namespace cudalaunch {

/// Adds how the grid would follow another block, to each axis that may not change so far. Those
/// stay Fixed.
void addScaling(const Kernel &kernel, BlockIndependence &independence);

/// Whether threads sum or scan their values together. Another launch then rounds floats otherwise.
bool combinesValues(const Kernel &kernel);

/// The dynamic shared memory that the other launch needs more. Nothing if it would overrun a static
/// array, or if the kernel's loads do not follow its stores, as with a hard-coded block size. The
/// kernel's sizes must all be known.
std::optional<int64_t> addedSharedBytes(Execution &now, Execution &other);

} // namespace cudalaunch
