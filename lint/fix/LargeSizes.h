// Whether a size near the end of a 32-bit type leaves room for the old launch, and not for the new.
#pragma once

#include "lint/fix/SameThreads.h"
#include "lint/model/bounds/BlockIndependence.h"

namespace cudalaunch {

/// Why the change may overflow along the axis. Null if the code shows nothing of the kind.
const char *overflowOf(const Reshaping &change, const AxisIndependence &independence, int axis);

} // namespace cudalaunch
