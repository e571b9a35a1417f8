#pragma once

#include "lint/facts/Kernel.h"

namespace cudalaunch {

/// Whether the stores to an array are kept apart by loads of another, which the compiler may not
/// move since the two may alias.
bool awaitsLoads(const Access &store, const Kernel &kernel);

} // namespace cudalaunch
