// The comparison for a change that reorders floating-point operations, and so rounds differently.
#pragma once

#include "runtime_check/core/Comparison.h"
#include "runtime_check/core/Element.h"

namespace cudalaunch::check {

/// What the original launch does to one buffer.
struct Effect {
  Element element = Element::Unknown;
  int64_t bytes = 0;
  /// The buffer before the launch against the result: the difference of a trial that does nothing.
  Difference change = {};
  /// From `allowances`.
  double ownAllowance = 0;
};

/// The error allowed in each buffer, for a launch of so many `threads`. Integers get none.
std::vector<double> reorderingAllowances(const std::vector<Effect> &effects, double threads,
                                         double tolerance);

/// As `judgeOutput`, but an error in a buffer of no known type proves nothing, and nor does one
/// that doing nothing would also give.
void judgeReorderedOutput(Trial &trial, const std::vector<Difference> &differences,
                          const std::vector<Effect> &effects, const std::vector<double> &allowed,
                          const std::vector<std::string> &names);

} // namespace cudalaunch::check
