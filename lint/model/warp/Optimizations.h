// What the compiler and L1 make of the global accesses that the source spells out.
#pragma once

#include "lint/facts/Kernel.h"

namespace cudalaunch {

/// Puts one access in the place of those that take all the fields of an aligned vector.
void mergeVectorFields(Kernel &kernel);

/// Drops each load of what is still in a register.
void dropRepeatedLoads(Kernel &kernel);

/// The access's loops, without the inner ones that it is moved out of.
std::vector<int64_t> loopsThatRepeat(const Access &access, const Kernel &kernel);

/// Whether a load that may alias stands between the stores to a record. The stores then reach L1
/// too far apart to be merged.
bool awaitsLoads(const Access &store, const Kernel &kernel);

/// The same for a load that a test of its own keeps behind the earlier stores.
bool awaitsGuardedLoads(const Access &store, const Kernel &kernel);

/// The share of a record's stores that L1 merges, when each touches so many lines. It holds few
/// lines open, and the warps of a block compete for them.
double mergedShareOf(double lines, int64_t warps);

} // namespace cudalaunch
