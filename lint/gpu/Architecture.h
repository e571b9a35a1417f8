// The limits that a compute capability sets.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace cudalaunch {

/// The same from compute capability 5.0 on.
constexpr std::array<int64_t, 3> kMaxBlockExtents{1024, 1024, 64};
constexpr std::array<int64_t, 3> kMaxGridExtents{INT32_MAX, 65535, 65535};
constexpr int64_t kRegistersPerSm = 65536, kMaxRegistersPerThread = 255;
/// What a block may use without `cudaFuncSetAttribute`.
constexpr int64_t kDefaultSharedBytes = int64_t{48} * 1024;

struct Architecture {
  /// 86 for compute capability 8.6.
  int version = 0;
  int sharedKibPerSm = 0, blocksPerSm = 0, threadsPerSm = 0;
  int registersPerBlock = 65536;

  int warpsPerSm() const { return threadsPerSm / 32; }
  /// Each has its own scheduler and its own part of the registers.
  int partitions() const { return version == 60 ? 2 : 4; }
  /// What the system takes from shared memory for each block.
  int64_t reservedSharedBytes() const { return version >= 80 ? 1024 : 0; }
  /// What a block may use after opting in.
  int64_t maxSharedBytes() const {
    return version < 70 ? kDefaultSharedBytes
                        : sharedKibPerSm * int64_t{1024} - reservedSharedBytes();
  }
};

std::span<const Architecture> allArchitectures();
/// Null for a version that does not exist.
const Architecture *findArchitecture(int version);

} // namespace cudalaunch
