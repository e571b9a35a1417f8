// Runs a launch within the limits of an H100, one block at a time.
#include "Cuda.h"
#include "Device.h"

#include <map>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace sim {
namespace {

struct Grid {
  unsigned blockThreads = 0;
  size_t sharedBytes = 0;
  void *dynamicArray = nullptr;
  /// By size too, since the instances of a template share a declaration.
  std::map<std::pair<int, size_t>, void *> staticArrays;
  dim3 cluster;
} grid;

uint64_t volumeOf(dim3 extents) { return uint64_t{extents.x} * extents.y * extents.z; }

dim3 indexIn(dim3 extents, unsigned number) {
  return {number % extents.x, number / extents.x % extents.y, number / extents.x / extents.y};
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
  grid.blockThreads = threads;
  grid.dynamicArray = allocateShared(shape.dynamicBytes);
  stamps.launch = stamps.phase;
  prepareBlocks(thread, context);
  // Backwards, or the order of a loop's iterations would survive spreading them over more blocks.
  for (unsigned block = blocks; block-- > 0;) {
    blockIdx = indexIn(gridDim, block);
    if (grid.sharedBytes > 0)
      scrambleSharedMemory();
    runBlock();
  }
  stamps.warp = 0;
  freeMemory(Space::Shared);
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

void *dynamicShared() { return grid.dynamicArray; }

void *staticShared(int declaration, size_t bytes) {
  void *&array = grid.staticArrays[{declaration, bytes}];
  if (!array)
    array = allocateShared(bytes);
  return array;
}

} // namespace sim

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names.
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
