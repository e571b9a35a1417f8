#pragma once

#include "lint/report/Report.h"

namespace cudalaunch {

/// A candidate as cudalaunch-check timed it.
struct Measurement {
  Candidate::Kind kind = Candidate::Kind::Block;
  std::array<int64_t, 3> block = {};

  /// The x of the grid.
  int64_t blocks = 0;
  /// Nothing when it changed the output, or failed.
  std::optional<double> speedup;
  /// Tells the variants of a rewrite apart.
  std::string description = {};
};

} // namespace cudalaunch
