// How many blocks of a launch an SM holds at once.
#pragma once

#include "lint/gpu/Architecture.h"

#include <optional>

namespace cudalaunch {

enum class Limiter : uint8_t { Warps, Blocks, Registers, SharedMemory };

/// What an SM holds at once.
struct Occupancy {
  int64_t blocks = 0, warps = 0;
  double share = 0;
  Limiter limiter = Limiter::Warps;
};

/// What a block takes of an SM, besides its warps.
struct BlockNeeds {
  std::optional<int> registers;
  int64_t sharedBytes = 0;
};

/// Without `registers`, they are taken not to limit.
Occupancy occupancyOf(const Architecture &architecture, int64_t threads,
                      std::optional<int> registers, int64_t sharedBytes);

} // namespace cudalaunch
