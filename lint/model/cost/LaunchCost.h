// The work of a launch as it stands, counted on first use.
#pragma once

#include "lint/model/bounds/LaunchBounds.h"
#include "lint/model/cost/ConcreteLaunch.h"
#include "lint/model/cost/Cost.h"

namespace cudalaunch {

class LaunchCost {
public:
  LaunchCost(const BoundLaunch &launch, const LaunchBounds &bounds)
      : launch_(launch), bounds_(bounds) {}

  /// Null when the launch's work cannot be counted. The rest needs it.
  const ConcreteLaunch *concrete() const;
  const Workload &workload() const;
  Cost now() const { return costOf(workload(), launch_.needs(), launch_.gpu()); }
  /// The launch under the other plausible sizes, or with its recorded data out of L2, each with its
  /// work.
  const std::vector<std::pair<ConcreteLaunch, Workload>> &alternatives() const;
  /// "n and m": the assumed sizes, for a message.
  std::string assumedNames() const;
  /// What a prediction rests on, as "n = 16777216". Empty when the code shows every size.
  std::string assumptions() const;

  /// Whether each SM runs so many blocks that what one costs to start and end adds up.
  bool hasManyWaves() const { return workload().blocks > kManyWaves * launch_.gpu().sms; }
  static constexpr int kManyWaves = 8;

  /// The share of the recorded time that the prediction comes to.
  std::optional<double> explainedShare() const;
  /// A predicted gain, after what a recording shows of the time that it removes.
  double corrected(double gain) const;
  /// Whether a recorded time bears out the prediction, and so what had to be made up for it.
  bool matchesRecording() const;

private:
  const Instance &sized() const;

  const BoundLaunch &launch_;
  const LaunchBounds &bounds_;
  mutable std::optional<std::optional<ConcreteLaunch>> concrete_;
  mutable std::optional<Workload> workload_;
  mutable std::optional<std::vector<std::pair<ConcreteLaunch, Workload>>> alternatives_;
};

} // namespace cudalaunch
