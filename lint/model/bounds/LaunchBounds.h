// What the proofs and witnesses about a launch start from, each worked out on first use.
#pragma once

#include "lint/model/bounds/Allocations.h"
#include "lint/model/bounds/BlockIndependence.h"
#include "lint/model/launch/BoundLaunch.h"

namespace cudalaunch {

class LaunchBounds {
public:
  explicit LaunchBounds(const BoundLaunch &launch) : launch_(launch) {}

  const BlockIndependence &independence() const;
  /// Each choice of grid and shared size, for each way to the site that can run. A kernel without a
  /// definition, or one that compiler errors or assumed template arguments blur, is left empty.
  const std::vector<Instance> &variants() const;
  /// For one of those.
  const std::vector<AllocationOverrun> &overrunsOf(const Instance &variant) const;

private:
  const BoundLaunch &launch_;
  mutable std::optional<BlockIndependence> independence_;
  mutable std::optional<std::vector<Instance>> variants_;
  mutable std::map<const Instance *, std::vector<AllocationOverrun>> overruns_;
};

} // namespace cudalaunch
