// What the parts of the simulator share, and programs do not see.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace sim {

constexpr unsigned kMaxThreads = 1024, kWarpSize = 32;

/// Each warp gets a new, larger stamp at its start and after each barrier.
struct Stamps {
  uint32_t launch = 1, block = 1, phase = 1;
  /// 0 on the host.
  uint32_t warp = 0;
};
inline Stamps stamps;
/// The running thread's number in its block.
inline unsigned rank = 0;

inline unsigned lowestLane(uint32_t lanes) { return __builtin_ctz(lanes); }

// Fibers.cpp
struct Fiber;
/// These two return when the fiber is suspended or its job is done.
void startFiber(void (*job)());
void resumeFiber(Fiber *fiber);
/// Leaves the running fiber where it can be resumed from.
void suspendFiber(Fiber *&place);

// Block.cpp
/// Takes the shape from `blockDim`.
void prepareBlocks(void (*thread)(void *), void *context);
void runBlock();

// Races.cpp
enum class Space : uint8_t { Global, Shared };
enum Kind : uint8_t { Load, Store, Atomic };

/// The accesses of one kind to one word that no later one of that kind is ordered after.
struct Accesses {
  uint32_t warp;
  /// None if several warps made them.
  uint32_t lanes;
  /// How many `__syncwarp`s had ended before the latest.
  uint32_t time;
};
using History = std::array<Accesses, 3>;

void checkForRace(History &history, Kind kind, Space space);
/// What these lanes of the running warp have done comes before what they will do.
void orderLanes(uint32_t lanes);

// Memory.cpp
void *allocate(Space space, size_t bytes);
void freeMemory(Space space);
/// Or a slot that no thread has stored would hold 0, which a sum does not notice.
void scrambleSharedMemory();
uint64_t hashOfGlobalMemory();

/// Ends the program with this as its result.
[[noreturn]] void fault(const char *reason);

} // namespace sim
