// Runs all threads of a few blocks through a kernel, one operation at a time. Of a long loop it
// runs the first and the last iterations.
#pragma once

#include "lint/model/hazards/Hazard.h"
#include "lint/model/hazards/Schedule.h"
#include "lint/model/hazards/Sizes.h"

namespace cudalaunch {

struct SimulationResult {
  /// Without those in a shared array that an access leaves.
  std::vector<Hazard> hazards;
  bool leavesArray = false;
  /// Whether it stopped at the limit on its work.
  bool isCutShort = false;
  int64_t work = 0;
};

SimulationResult simulate(const Instance &launch, const Schedule &schedule, const Shape &block,
                          Sizes &sizes, int trial);

} // namespace cudalaunch
