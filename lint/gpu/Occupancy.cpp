#include "lint/gpu/Occupancy.h"

#include "lint/gpu/Shape.h"

#include <algorithm>

namespace cudalaunch {
namespace {

int64_t roundUp(int64_t value, int64_t unit) { return ceilDiv(value, unit) * unit; }

int64_t blocksByRegisters(const Architecture &architecture, int64_t warps, int registers) {
  const int64_t perWarp = roundUp(int64_t{registers} * kWarpSize, 256);
  // The hardware tests a block as if it spread over four partitions, on 6.0 too.
  if (perWarp * roundUp(warps, 4) > architecture.registersPerBlock)
    return 0;
  const int partitions = architecture.partitions();
  return kRegistersPerSm / partitions / perWarp * partitions / warps;
}

int64_t blocksByShared(const Architecture &architecture, int64_t bytes) {
  if (bytes > architecture.maxSharedBytes())
    return 0;
  const int64_t taken =
      roundUp(bytes + architecture.reservedSharedBytes(), architecture.version >= 80 ? 128 : 256);
  return taken > 0 ? architecture.sharedKibPerSm * int64_t{1024} / taken : INT32_MAX;
}

} // namespace

Occupancy occupancyOf(const Architecture &architecture, int64_t threads,
                      std::optional<int> registers, int64_t sharedBytes) {
  const int64_t warps = ceilDiv(threads, kWarpSize);
  const auto [blocks, limiter] = std::min<std::pair<int64_t, Limiter>>(
      {{threads > kMaxBlockThreads ? 0 : architecture.warpsPerSm() / warps, Limiter::Warps},
       {architecture.blocksPerSm, Limiter::Blocks},
       {registers > 0 ? blocksByRegisters(architecture, warps, *registers) : INT32_MAX,
        Limiter::Registers},
       {blocksByShared(architecture, sharedBytes), Limiter::SharedMemory}});
  return {blocks, blocks * warps, static_cast<double>(blocks * warps) / architecture.warpsPerSm(),
          limiter};
}

} // namespace cudalaunch
