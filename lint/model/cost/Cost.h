// From a workload to a time. docs/cost-model.md explains the terms and how they were fitted.
#pragma once

#include "lint/gpu/Gpu.h"
#include "lint/gpu/Occupancy.h"
#include "lint/model/cost/Workload.h"

namespace cudalaunch {

enum class Bottleneck : uint8_t { Resources, Dram, L2, L1, Issue, Latency, Atomics, Starting };
const char *nameOf(Bottleneck bottleneck);

struct Cost {
  /// Infinite when no SM can hold a block.
  double microseconds = 0;
  Bottleneck bottleneck = Bottleneck::Resources;
};

Cost costOf(const Workload &workload, const BlockNeeds &needs, const Gpu &gpu);
/// The part of it that atomics spend in their queue.
double queueMicrosecondsOf(const Workload &load, const BlockNeeds &needs, const Gpu &gpu);

/// The time, made slightly worse the further the block is from the usual ones. It breaks near ties.
double rankOf(const Shape &block, double microseconds);

} // namespace cudalaunch
