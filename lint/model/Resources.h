// What only the compiler or a GPU can tell about a launch.
#pragma once

#include "lint/facts/Report.h"

namespace cudalaunch {

/// What ptxas gave a kernel.
struct Resources {
  int registers = 0;
  int64_t sharedBytes = 0, stackBytes = 0, spillBytes = 0;
};

/// A candidate as cudalaunch-check timed it.
struct Measurement {
  Candidate::Kind kind = Candidate::Kind::Block;
  std::array<int64_t, 3> block = {};

  /// The x of the grid.
  int64_t blocks = 0;
  /// Nothing when it changed the output, or failed.
  std::optional<double> speedup;
};

} // namespace cudalaunch
