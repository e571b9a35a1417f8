// A launch with all that is known about it: what a rule reads.
#pragma once

#include "lint/fix/LaunchFixes.h"
#include "lint/model/hazards/LaunchHazards.h"

namespace cudalaunch {

/// Most of its views do their work on first use, so it is not for several threads at once. Code
/// below the rules takes a view, never the context.
class LaunchContext : public BoundLaunch {
public:
  LaunchContext(const Configuration &given, const Settings &chosen,
                std::optional<Resources> compiled = {}, std::vector<Measurement> measurements = {},
                LaunchFixes::SiblingCheck suitsSiblings = {},
                LaunchViews::KernelLaunches launchesOfKernel = {})
      : BoundLaunch(given, chosen, compiled),
        fixes_({*this, traffic_, bounds_, cost_, std::move(launchesOfKernel)},
               std::move(measurements), std::move(suitsSiblings)) {}

  const LaunchTraffic &traffic() const { return traffic_; }
  const LaunchBounds &bounds() const { return bounds_; }
  const LaunchCost &cost() const { return cost_; }
  const LaunchHazards &hazards() const { return hazards_; }
  const LaunchFixes &fixes() const { return fixes_; }

private:
  LaunchTraffic traffic_{*this};
  LaunchBounds bounds_{*this};
  LaunchCost cost_{*this, bounds_};
  LaunchHazards hazards_{bounds_};
  LaunchFixes fixes_;
};

} // namespace cudalaunch
