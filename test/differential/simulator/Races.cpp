// Tells whether an access is ordered after the earlier ones to its word. Launches, `__syncthreads`
// and `__syncwarp` give an order. A shuffle gives none, and neither does the simulator's schedule.
#include "Device.h"

#include <algorithm>

namespace sim {
namespace {

/// For each lane of a warp, a time before which all its accesses are ordered.
using Clock = std::array<uint32_t, kWarpSize>;
std::array<Clock, kMaxThreads> clocks;
uint32_t now = 0;

/// Of accesses by the running warp. Each lane is given the latest one's time, which hides no race.
uint32_t unorderedLanes(const Accesses &earlier) {
  uint32_t lanes = earlier.lanes & ~(1U << rank % kWarpSize);
  if (earlier.time == now)
    return lanes;
  for (uint32_t rest = lanes; rest; rest &= rest - 1)
    if (earlier.time < clocks[rank][lowestLane(rest)])
      lanes &= ~(1U << lowestLane(rest));
  return lanes;
}

bool isByOtherBlock(const Accesses &earlier, Space space) {
  return earlier.warp >= stamps.launch && earlier.warp < stamps.block && space == Space::Global;
}

bool isByOtherWarp(const Accesses &earlier) {
  return earlier.warp >= stamps.phase && (earlier.warp != stamps.warp || earlier.lanes == 0);
}

bool isConcurrent(const Accesses &earlier, Space space) {
  return isByOtherBlock(earlier, space) || isByOtherWarp(earlier) ||
         (earlier.warp == stamps.warp && unorderedLanes(earlier) != 0);
}

} // namespace

void checkForRace(History &history, Kind kind, Space space) {
  for (const Kind earlier : {Load, Store, Atomic})
    if ((earlier != kind || kind == Store) && isConcurrent(history[earlier], space))
      fault("race");
  Accesses &alike = history[kind];
  if (isByOtherWarp(alike)) {
    alike.lanes = 0;
  } else if (!isByOtherBlock(alike, space)) {
    const uint32_t others = alike.warp == stamps.warp ? unorderedLanes(alike) : 0;
    alike = {stamps.warp, others | 1U << rank % kWarpSize, now};
  }
}

void orderLanes(uint32_t lanes) {
  Clock *const warp = &clocks[size_t{rank} / kWarpSize * kWarpSize];
  Clock joined{};
  ++now;
  for (uint32_t rest = lanes; rest; rest &= rest - 1) {
    for (unsigned other = 0; other < kWarpSize; ++other)
      joined[other] = std::max(joined[other], warp[lowestLane(rest)][other]);
    joined[lowestLane(rest)] = now;
  }
  for (uint32_t rest = lanes; rest; rest &= rest - 1)
    warp[lowestLane(rest)] = joined;
}

} // namespace sim
