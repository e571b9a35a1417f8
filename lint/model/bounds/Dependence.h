// Whether the iterations that one thread runs in turn depend on each other. Those of different
// threads cannot, or the launch would be a race as it stands.
#pragma once

#include "lint/model/bounds/BlockIndependence.h"

namespace cudalaunch {

/// Whether each lies in an allocation or a variable of its own.
bool areApart(const Launch &launch, const Access &a, const Access &b);

/// What must hold, and is not proven, for other threads to take over the iterations of the kernel's
/// grid-stride loops. Empty without such a loop.
std::string conditionForRestriding(const Instance &launch, const BlockIndependence &independence);

} // namespace cudalaunch
