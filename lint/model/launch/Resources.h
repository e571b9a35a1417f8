// What only the compiler can tell about a launch.
#pragma once

#include <cstdint>

namespace cudalaunch {

/// What ptxas gave a kernel.
struct Resources {
  int registers = 0;
  int64_t sharedBytes = 0, stackBytes = 0, spillBytes = 0;
};

} // namespace cudalaunch
