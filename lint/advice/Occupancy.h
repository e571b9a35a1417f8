// How many blocks of a launch an SM holds at once.
#pragma once

#include "lint/facts/Report.h"
#include "lint/model/Architecture.h"

namespace cudalaunch {

/// Without `registers`, they are taken not to limit.
Occupancy occupancyOf(const Architecture &architecture, int64_t threads,
                      std::optional<int> registers, int64_t sharedBytes);

} // namespace cudalaunch
