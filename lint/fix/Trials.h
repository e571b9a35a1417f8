// The blocks that are tried for a launch, and their order.
#pragma once

#include "lint/model/cost/ConcreteLaunch.h"
#include "lint/model/cost/Cost.h"

namespace cudalaunch {

struct Trial {
  Shape block, grid;
  Workload workload;
  bool isProven = true;
};

/// The largest block to try, given the largest that surely finds enough registers.
int64_t maxThreadsOf(const ConcreteLaunch &concrete, int64_t safeThreads);

/// The usual block shapes that the problem is free to take.
std::vector<Trial> trialsOf(const ConcreteLaunch &concrete, int64_t maxThreads);

/// The trials with their times, best first. A block over `safeThreads`, which may not find enough
/// registers, must be clearly the best to be kept.
std::vector<std::pair<const Trial *, double>> rank(const std::vector<Trial> &trials,
                                                   int64_t safeThreads, const BlockNeeds &needs,
                                                   const Gpu &gpu);

} // namespace cudalaunch
