// A launch with all that is known about it, and the GPU that it is judged for: what the rules read.
#pragma once

#include "lint/advice/Cost.h"
#include "lint/advice/Problem.h"
#include "lint/model/LaunchModel.h"
#include "lint/model/Resources.h"
#include "lint/model/Settings.h"

namespace cudalaunch {

/// Most launches need no advice, so it is worked out on first use. Not for several threads at once.
class Subject : public LaunchModel {
public:
  /// The configuration and the settings must outlive it.
  Subject(const Configuration &configuration, const Settings &settings,
          std::optional<Resources> resources = {}, std::vector<Measurement> measurements = {});

  const Settings &settings;
  const std::optional<Resources> resources;
  const std::vector<Measurement> measurements;
  /// The launch, and the kernel in the host's terms.
  const Instance instance;

  /// Whether a candidate's edits are safe for the site's other configurations, if it has any.
  std::function<bool(const Candidate &)> suitsSiblings;

  const Gpu &gpu() const { return settings.gpu; }
  int64_t staticSharedBytes() const;
  /// A dynamic shared size that the code does not show counts as none.
  BlockNeeds needs() const;
  /// Nothing when the block is not known.
  std::optional<Occupancy> occupancy() const;
  const Freedom &freedom() const;
  /// Null when the launch's work cannot be counted.
  const Problem *problem() const;
  /// Of the launch as it stands. Only with a problem.
  const Workload &workload() const;
  /// The changes that are worth making, best first.
  const std::vector<Candidate> &candidates() const;

  /// Each choice of grid and shared size, for each way to the site that can run. A kernel that is
  /// out of sight, or that compiler errors or assumed template arguments blur, is left empty.
  const std::vector<Instance> &variants() const;

private:
  mutable std::optional<std::vector<Instance>> variants_;
  mutable std::optional<Freedom> freedom_;
  mutable std::optional<std::optional<Problem>> problem_;
  mutable std::optional<Workload> workload_;
  mutable std::optional<std::vector<Candidate>> candidates_;
};

/// Of a candidate or a measurement.
Shape blockOf(const auto &change) { return {change.block[0], change.block[1], change.block[2]}; }

/// The configuration with the sizes that the user gave by name. A kernel that nothing launches gets
/// them as arguments.
Configuration withSizes(Configuration configuration, const std::map<std::string, double> &sizes);

} // namespace cudalaunch
