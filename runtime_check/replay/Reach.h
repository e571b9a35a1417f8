// Follows pointers from a launch, through its arguments and through memory. Any aligned word that
// holds the address of something is taken for a pointer to it.
#pragma once

#include "runtime_check/gpu/Call.h"
#include "runtime_check/gpu/Chunk.h"
#include "runtime_check/replay/Regions.h"

namespace cudalaunch::check {

/// Marks the regions that the arguments point into. Returns a buffer of no size for each such
/// pointer, sorted by address. Throws if one points to what cannot be saved.
std::vector<Buffer> followArguments(Regions &regions, const Site &site, const Call &call);

/// Marks the regions that words in the marked ones point into, and so on. Throws likewise.
void followMemory(const Queue &queue, Regions &regions, const std::vector<Buffer> &pointers);

/// A framework keeps many tensors in one allocation, so each argument starts a buffer of its own.
std::vector<Buffer> cutAt(const std::vector<Buffer> &pointers, const Region &region);

/// With no copies assigned yet.
std::vector<Chunk> chunksOf(const Buffer &buffer);

} // namespace cudalaunch::check
