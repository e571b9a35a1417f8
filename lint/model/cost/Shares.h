// Roughly which part of an SM's cycles goes to an access. Unlike a Workload it needs no sizes.
#pragma once

#include "lint/model/warp/Execution.h"

namespace cudalaunch {

class Shares {
public:
  explicit Shares(Execution &execution);

  /// Of all accesses on its line, and of all to its array, beside the kernel's loops and atomics.
  /// Infinite in a kernel with neither, where every access counts.
  double ofLine(const Access &access) const { return byLine_.at(access.location.line) / rest_; }
  double ofArray(const Access &access) const { return byArray_.at(rootOf(access.address)) / rest_; }

private:
  std::map<int, double> byLine_;
  std::map<Expr, double> byArray_;
  double rest_ = 0;
};

} // namespace cudalaunch
