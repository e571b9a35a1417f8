// What the memory system does with one request: the addresses of one instruction of one warp.
#pragma once

#include "lint/gpu/Shape.h"

namespace cudalaunch {

constexpr int kSectorBytes = 32;
constexpr int kLineBytes = 128;

using LaneMask = uint32_t;
constexpr LaneMask kAllLanes = ~LaneMask{0};
constexpr bool hasLane(LaneMask mask, int lane) { return (mask >> lane & 1) != 0; }

struct Request {
  std::array<int64_t, kWarpSize> addresses = {};
  LaneMask active = 0;
};

/// Calls `visit(sector, mask of bytes)` for what an active lane touches when it moves `bytes`.
template <class Visit>
void forEachSector(const Request &request, int lane, int bytes, Visit visit) {
  const int64_t end = request.addresses[lane] + (hasLane(request.active, lane) ? bytes : 0);
  for (int64_t at = request.addresses[lane]; at < end; at = (at | (kSectorBytes - 1)) + 1) {
    const int64_t within = at & (kSectorBytes - 1);
    visit(at >> 5, static_cast<uint32_t>(
                       ((uint64_t{1} << std::min(end - at, kSectorBytes - within)) - 1) << within));
  }
}

struct Footprint {
  int sectors = 0;
  int lines = 0;
  int addresses = 0;
  /// Bytes that some lane asks for, and bytes from the first of them to the last.
  int64_t used = 0, span = 0;
};
/// The global memory that is touched when each lane moves `bytes`.
Footprint footprintOf(const Request &request, int bytes);

struct Wavefronts {
  int actual = 0;
  /// What the same lanes would need without a bank conflict.
  int ideal = 0;
};
/// The passes over the 32 banks of shared memory when each lane moves `width` bytes.
Wavefronts wavefrontsOf(const Request &request, int width, bool isLoad);

} // namespace cudalaunch
