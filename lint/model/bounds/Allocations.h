// The accesses that leave the allocations which a launch hands its kernel.
#pragma once

#include "lint/model/bounds/Overrun.h"

namespace cudalaunch {

struct AllocationOverrun {
  const Access *access = nullptr;
  Overrun overrun;
  /// Whether the allocation looks wrong, and not the guard or the index.
  bool blamesAllocation = false;
  /// How many times as large it would have to be, if that is a whole number.
  int64_t factor = 0;
};

/// The size in bytes of the allocation that the access goes to, if the launch shows it.
std::optional<Expr> allocationOf(const Launch &launch, const Access &access);

std::vector<AllocationOverrun> findAllocationOverruns(const Instance &launch);

} // namespace cudalaunch
