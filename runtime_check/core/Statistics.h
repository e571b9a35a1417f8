// Launch times have a floor and a long tail, so nothing here assumes a distribution.
#pragma once

#include <functional>
#include <vector>

namespace cudalaunch::check {

struct Estimate {
  double value = 0, low = 0, high = 0;
};

/// The median between the order statistics that hold it with 95% confidence. Under six samples
/// there are none, and the interval is the whole range.
Estimate medianOf(std::vector<double> samples);

/// How many times faster `changed` is. The interval spans every pair from the two intervals.
Estimate speedupOf(const Estimate &original, const Estimate &changed);

/// Times each of `count` subjects once an iteration, so that drift touches all alike, until its
/// interval is tight or the budget is spent. Subject 0 is the baseline, and takes part in every
/// iteration.
std::vector<std::vector<double>> sampleInterleaved(size_t count,
                                                   const std::function<double(size_t)> &measure,
                                                   const std::function<bool()> &budgetSpent);

} // namespace cudalaunch::check
