// The changes that keep a launch's result, ranked by the cost model.
#pragma once

#include "lint/advice/Subject.h"

namespace cudalaunch {

/// The least gain that is worth advising.
constexpr double kMinAdvisedSpeedup = 1.03;

struct Trial {
  Shape block, grid;
  Workload workload;
};

/// The largest block to try, given the largest that surely finds enough registers.
int64_t maxThreadsOf(const Kernel &kernel, int64_t safeThreads);

/// The usual block shapes that the problem is free to take.
std::vector<Trial> trialsOf(const Problem &problem, int64_t maxThreads);

/// The trials with their times, best first. A block over `safeThreads`, which may not find enough
/// registers, must be clearly the best to be kept.
std::vector<std::pair<const Trial *, double>> rank(const std::vector<Trial> &trials,
                                                   int64_t safeThreads, const BlockNeeds &needs,
                                                   const Gpu &gpu);

std::vector<Candidate> candidatesOf(const Subject &launch);

/// Whether the edits that another configuration of the site proposes are safe for this one too.
bool admits(const Subject &launch, const Candidate &candidate);

} // namespace cudalaunch
