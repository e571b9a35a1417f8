// Runs a launch within the limits of an H100, one thread at a time.
#include "Cuda.h"
#include "Device.h"

#include <array>
#include <cstdlib>
#include <map>
#include <ucontext.h>
#include <vector>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace sim {
namespace {

constexpr unsigned kMaxThreads = 1024, kWarpSize = 32;
constexpr size_t kStackBytes = size_t{32} * 1024;

struct Fiber {
  ucontext_t context;
  unsigned rank;
  bool isDone;
};

struct Grid {
  void (*thread)(void *) = nullptr;
  void *context = nullptr;
  unsigned blockThreads = 0;
  size_t sharedBytes = 0;
  void *dynamicArray = nullptr;
  std::map<int, void *> staticArrays;
  dim3 cluster;
} grid;

// Threads run on the main stack until one waits at a barrier. Only then do the others get fibers.
std::vector<Fiber> fibers;
Fiber *running = nullptr;
ucontext_t mainContext;
unsigned rank = 0, nextRank = 0;

uint64_t volumeOf(dim3 extents) { return uint64_t{extents.x} * extents.y * extents.z; }

dim3 indexIn(dim3 extents, unsigned number) {
  return {number % extents.x, number / extents.x % extents.y, number / extents.x / extents.y};
}

void enter(unsigned thread) {
  rank = thread;
  threadIdx = indexIn(blockDim, thread);
  stamps.thread = stamps.phase + thread;
}

void runFiber() {
  grid.thread(grid.context);
  running->isDone = true;
}

void startFiber(unsigned thread) {
  static char *const stacks = static_cast<char *>(std::malloc(kMaxThreads * kStackBytes));
  // A context must not move.
  fibers.reserve(kMaxThreads);
  Fiber &fiber = fibers.emplace_back();
  fiber.rank = thread;
  getcontext(&fiber.context);
  fiber.context.uc_stack.ss_sp = stacks + thread * kStackBytes;
  fiber.context.uc_stack.ss_size = kStackBytes;
  fiber.context.uc_link = &mainContext;
  makecontext(&fiber.context, runFiber, 0);
}

/// Brings each fiber to its next barrier or its end, and tells whether any still waits.
bool finishPhase() {
  bool anyWaits = false;
  for (Fiber &fiber : fibers) {
    if (fiber.isDone)
      continue;
    running = &fiber;
    enter(fiber.rank);
    swapcontext(&mainContext, &fiber.context);
    anyWaits |= !fiber.isDone;
  }
  running = nullptr;
  stamps.phase += grid.blockThreads;
  return anyWaits;
}

void runBlock() {
  stamps.block = stamps.phase;
  for (nextRank = 0; nextRank < grid.blockThreads;) {
    enter(nextRank++);
    grid.thread(grid.context);
  }
  while (finishPhase()) {
  }
  fibers.clear();
}

void *allocateShared(size_t bytes) {
  if (bytes > kSharedBytes - grid.sharedBytes)
    fault("too much shared memory");
  grid.sharedBytes += bytes;
  return allocate(Space::Shared, bytes);
}

} // namespace

void runGrid(const Shape &shape, void (*thread)(void *), void *context) {
  const uint64_t blocks = volumeOf(shape.grid), threads = volumeOf(shape.block);
  if (threads == 0 || threads > kMaxThreads || shape.block.z > 64)
    fault("invalid block");
  if (blocks == 0 || shape.grid.x > INT32_MAX || shape.grid.y > 65535 || shape.grid.z > 65535)
    fault("invalid grid");
  if (blocks > (UINT32_MAX - stamps.phase) / threads)
    fault("too many threads to simulate");
  gridDim = shape.grid;
  blockDim = shape.block;
  grid = {};
  grid.thread = thread;
  grid.context = context;
  grid.blockThreads = threads;
  grid.dynamicArray = allocateShared(shape.dynamicBytes);
  stamps.launch = stamps.phase;
  // Backwards, or the order of a loop's iterations would survive spreading them over more blocks.
  for (unsigned block = blocks; block-- > 0;) {
    blockIdx = indexIn(gridDim, block);
    runBlock();
  }
  stamps.thread = 0;
  freeSharedMemory();
}

void requireCluster(dim3 cluster) {
  grid.cluster = cluster;
  if (gridDim.x % cluster.x != 0 || gridDim.y % cluster.y != 0 || gridDim.z % cluster.z != 0)
    fault("the cluster does not divide the grid");
}

void requireThreads(unsigned most) {
  if (grid.blockThreads > most)
    fault("past the launch bounds");
}

unsigned lane() { return rank % kWarpSize; }

void *dynamicShared() { return grid.dynamicArray; }

void *staticShared(int declaration, size_t bytes) {
  void *&array = grid.staticArrays[declaration];
  if (!array)
    array = allocateShared(bytes);
  return array;
}

} // namespace sim

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names.
void __syncthreads() {
  using namespace sim;
  if (running) {
    swapcontext(&running->context, &mainContext);
    return;
  }
  const unsigned waiting = rank;
  while (nextRank < grid.blockThreads)
    startFiber(nextRank++);
  finishPhase();
  enter(waiting);
}

/// Right only where every thread of the block calls it.
unsigned __shfl_xor_sync(unsigned, unsigned value, int lanes) {
  static std::array<unsigned, sim::kMaxThreads> offered;
  offered[sim::rank] = value;
  __syncthreads();
  value = offered[sim::rank ^ lanes];
  __syncthreads();
  return value;
}

unsigned __clusterRelativeBlockRank() {
  const dim3 cluster = sim::grid.cluster;
  return blockIdx.x % cluster.x +
         cluster.x * (blockIdx.y % cluster.y + cluster.y * (blockIdx.z % cluster.z));
}

void __trap() { sim::fault("trap"); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

int cudaDeviceGetAttribute(int *value, cudaDeviceAttr, int) {
  *value = sim::kSharedBytes;
  return 0;
}
