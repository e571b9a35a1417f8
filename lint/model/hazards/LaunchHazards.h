// The hazards of a launch, worked out on first use. One that takes a value which the code does not
// show counts only if a second trial, with other values, has it too.
#pragma once

#include "lint/model/bounds/LaunchBounds.h"
#include "lint/model/hazards/Hazard.h"

namespace cudalaunch {

class LaunchHazards {
public:
  explicit LaunchHazards(const LaunchBounds &bounds) : bounds_(bounds) {}

  /// Each with the variant that it points into. A kernel with a gap has none, since each rests on
  /// the absence of something.
  const std::vector<std::pair<const Instance *, Hazard>> &all() const;
  /// Whether they were asked for, and the search stopped at the limit on its work.
  bool isCutShort() const { return isCutShort_; }

private:
  std::vector<Hazard> search(const Instance &variant, int64_t &work) const;

  const LaunchBounds &bounds_;
  mutable std::optional<std::vector<std::pair<const Instance *, Hazard>>> all_;
  mutable bool isCutShort_ = false;
};

} // namespace cudalaunch
