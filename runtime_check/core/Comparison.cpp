#include "runtime_check/core/Comparison.h"

#include "runtime_check/core/Support.h"

#include <algorithm>
#include <cmath>

namespace cudalaunch::check {

std::vector<double> allowances(const std::vector<Difference> &own, double tolerance) {
  // A few runs of the original show only part of its spread.
  constexpr double kMargin = 4;
  std::vector<double> allowed(own.size());
  for (size_t i = 0; i < own.size(); ++i)
    if (own[i].bytes > 0)
      allowed[i] =
          own[i].error <= kMostRounding ? std::max(tolerance, kMargin * own[i].error) : HUGE_VAL;
  return allowed;
}

void judgeOutput(Trial &trial, const std::vector<Difference> &differences,
                 const std::vector<double> &allowed, const std::vector<std::string> &names) {
  for (size_t i = 0; i < differences.size(); ++i) {
    const Difference &difference = differences[i];
    if (difference.bytes == 0)
      continue;
    const Output output = std::isinf(allowed[i]) ? Output::Unverified
                          : allowed[i] > 0 && difference.error <= allowed[i]
                              ? Output::WithinTolerance
                              : Output::Differs;
    if (output <= trial.output)
      continue;
    trial.output = output;
    trial.tolerance.reset();
    if (allowed[i] > 0 && std::isfinite(allowed[i]))
      trial.tolerance = allowed[i];
    trial.detail = std::to_string(difference.bytes) + " bytes of " + names[i];
    if (std::isfinite(difference.error))
      trial.detail += format(", relative error %.2g", difference.error);
  }
}

} // namespace cudalaunch::check
