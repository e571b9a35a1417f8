// The part of CUDA that generated programs use. It includes next to nothing, since reading headers
// would cost more than compiling a program.
#pragma once

#include <limits.h>
#include <new>
#include <stddef.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names.
#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __CUDA_ARCH__ 900

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 32;

enum cudaMemcpyKind : unsigned char { cudaMemcpyHostToDevice };
enum cudaDeviceAttr : unsigned char { cudaDevAttrMaxSharedMemoryPerBlock };
int cudaMemset(void *to, int value, size_t bytes);
int cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind);
int cudaDeviceGetAttribute(int *value, cudaDeviceAttr, int device);
inline int cudaDeviceSynchronize() { return 0; }

void __syncthreads();
[[noreturn]] void __trap();
unsigned __clusterRelativeBlockRank();
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

/// Programs declare these and never define them, so that the linter knows nothing of their data.
const void *readInput(size_t bytes);
void readValues(void *to, size_t count, size_t width, long long least, long long most);
/// Where each row of a sparse matrix starts.
void readOffsets(int *to, size_t count, int longest);

/// For the simulator's own code in a program, whose accesses are not the program's.
#define UNCHECKED __attribute__((no_sanitize("thread")))

/// What CUDA's own syntax is rewritten to.
namespace sim {

constexpr size_t kSharedBytes = 48 * 1024;

struct Shape {
  dim3 grid, block;
  size_t dynamicBytes;
  Shape(dim3 grid, dim3 block, size_t dynamicBytes = 0)
      : grid(grid), block(block), dynamicBytes(dynamicBytes) {}
};

void runGrid(const Shape &shape, void (*thread)(void *), void *context);
void requireCluster(dim3 cluster);
void requireThreads(unsigned most);
unsigned lane();
void *allocateGlobal(size_t bytes);
void accessAtomically(const void *address, size_t bytes);
void *dynamicShared();
void *staticShared(int declaration, size_t bytes);

enum class WarpCall : unsigned char { Sync, Shuffle, ShuffleDown, ShuffleXor };
/// Waits for the lanes of the mask, and returns the value that the lane `source` gave.
unsigned long long meet(WarpCall call, unsigned mask, unsigned long long value, unsigned source);

template <class Kernel, class... Arguments>
void launch(const Shape &shape, Kernel kernel, Arguments... arguments) {
  auto thread = [&]() UNCHECKED { kernel(arguments...); };
  runGrid(shape, [](void *context) { (*static_cast<decltype(thread) *>(context))(); }, &thread);
}

template <class Array> Array &shared(int declaration) {
  // nvcc refuses this even in an instance that is never launched.
  static_assert(sizeof(Array) <= kSharedBytes, "too much shared memory");
  return *static_cast<Array *>(staticShared(declaration, sizeof(Array)));
}

struct Program {
  const char *name;
  int (*main)(int, char **);
  /// The command line of each run, with " ; " after it.
  const char *commands;
};
/// Ends with a null name.
extern const Program kPrograms[];

} // namespace sim

template <class T> int cudaMalloc(T **pointer, size_t bytes) {
  *pointer = static_cast<T *>(sim::allocateGlobal(bytes));
  return 0;
}
