// Roughly which part of an SM's cycles goes to an access. Unlike a Workload it needs no sizes.
#pragma once

#include "lint/model/warp/Execution.h"

namespace cudalaunch {

class Shares {
public:
  explicit Shares(Execution &execution);

  /// Of all accesses on the lines that these stand on, beside the kernel's loops and atomics.
  /// Infinite in a kernel with neither, where every access counts.
  double ofLines(llvm::ArrayRef<const Access *> accesses) const;

private:
  using Line = std::pair<FileName, int>;

  std::map<Line, double> byLine_;
  double rest_ = 0;
};

} // namespace cudalaunch
