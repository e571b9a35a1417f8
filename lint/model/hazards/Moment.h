// Where a simulation is: what its observers read.
#pragma once

#include "lint/model/hazards/Hazard.h"
#include "lint/model/hazards/Schedule.h"
#include "lint/model/hazards/ThreadValues.h"

namespace cudalaunch {

/// More than any GPU gives a block.
constexpr int64_t kMostSharedBytes = 1 << 18;

struct Moment {
  const Instance &launch;
  const Schedule &schedule;
  ThreadValues &values;
  int trial = 0;
  std::array<int64_t, 3> block = {};
  llvm::SmallVector<int64_t, 4> iterations = {};
  /// How many of those are past the first of a loop whose length is a guess.
  int guessedIterations = 0;
  /// The threads that have returned.
  Condition exited = {};
  /// Set once threads wait for each other in different places. The order of the text then says
  /// nothing of the order in time.
  bool isOutOfStep = false;

  Participant participant(const ProgramPoint &point, size_t warp, int lane,
                          const Access *access = nullptr) const {
    return {&point, access, block, static_cast<int>(warp) * kWarpSize + lane, iterations};
  }
};

} // namespace cudalaunch
