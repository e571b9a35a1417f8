// Decides whether a trial left the same memory as the original did. Bitwise is the rule; only a
// buffer in which the original differs from itself is allowed an error. See also Reordering.h.
#pragma once

#include "runtime_check/core/Journal.h"

namespace cudalaunch::check {

/// How one buffer differs from the original's result.
struct Difference {
  int64_t bytes = 0;
  /// The largest error over the largest value that the original wrote; infinite for integers.
  double error = 0;
};

/// Past this error, runs of the original differ by more than rounding.
inline constexpr double kMostRounding = 1e-2;

/// The error allowed in each buffer, given the worst differences between runs of the original:
/// 0 where there were none, and infinite where it has no one result.
std::vector<double> allowances(const std::vector<Difference> &own, double tolerance);

/// Sets the trial's `output`, `detail` and `tolerance`.
void judgeOutput(Trial &trial, const std::vector<Difference> &differences,
                 const std::vector<double> &allowed, const std::vector<std::string> &names);

} // namespace cudalaunch::check
