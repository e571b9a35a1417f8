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
  /// The launch under the other plausible sizes, each with its work. Empty if none is assumed.
  const std::vector<std::pair<ConcreteLaunch, Workload>> &alternatives() const;
  /// "n and m": the assumed sizes, for a message.
  std::string assumedNames() const;
  /// What a prediction rests on, as "n = 16777216". Empty when the code shows every size.
  std::string assumptions() const;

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
