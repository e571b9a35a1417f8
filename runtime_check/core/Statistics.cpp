#include "runtime_check/core/Statistics.h"

#include <algorithm>
#include <cmath>

namespace cudalaunch::check {
namespace {

constexpr double kTail = 0.025;
constexpr size_t kFewestIterations = 3, kEnoughIterations = 9, kMostIterations = 200;
/// The width of a tight interval: a share of the median, or what events resolve, in microseconds.
constexpr double kTightShare = 0.01, kResolution = 0.1;
/// Past this many times the baseline, a subject is not worth more of a spent budget.
constexpr double kHopeless = 2;

bool isTight(const std::vector<double> &samples) {
  if (samples.size() < kEnoughIterations)
    return false;
  const Estimate time = medianOf(samples);
  return time.high - time.low <= std::max(kTightShare * time.value, kResolution);
}

} // namespace

Estimate medianOf(std::vector<double> samples) {
  std::ranges::sort(samples);
  const size_t n = samples.size();
  // The number of samples below the true median is binomial(n, 1/2).
  size_t dropped = 0;
  double chance = std::ldexp(1, -int(n)), below = chance;
  while (true) {
    chance *= double(n - dropped) / double(dropped + 1);
    below += chance;
    if (below > kTail)
      break;
    ++dropped;
  }
  return {(samples[(n - 1) / 2] + samples[n / 2]) / 2, samples[dropped], samples[n - 1 - dropped]};
}

Estimate speedupOf(const Estimate &original, const Estimate &changed) {
  return {original.value / changed.value, original.low / changed.high, original.high / changed.low};
}

std::vector<std::vector<double>> sampleInterleaved(size_t count,
                                                   const std::function<double(size_t)> &measure,
                                                   const std::function<bool()> &budgetSpent) {
  std::vector<std::vector<double>> samples(count);
  for (size_t iteration = 0; iteration < kMostIterations; ++iteration) {
    const bool late = iteration > 0 && budgetSpent();
    if ((late && iteration >= kFewestIterations) || std::ranges::all_of(samples, isTight))
      break;
    for (size_t turn = 0; turn < count; ++turn) {
      // The order rotates, so that no subject always follows the same one.
      const size_t i = (turn + iteration) % count;
      const bool hopeless = late && samples[i].front() > kHopeless * samples[0].front();
      if (i == 0 || !(hopeless || isTight(samples[i])))
        samples[i].push_back(measure(i));
    }
  }
  return samples;
}

} // namespace cudalaunch::check
