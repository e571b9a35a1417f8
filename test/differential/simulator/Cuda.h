// The part of CUDA that generated programs use. It includes next to nothing, since reading headers
// would cost more than compiling a program.
#pragma once

#include <new>
#include <stddef.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names.
#define __global__
#define __device__
#define __host__
#define __CUDA_ARCH__ 900

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

enum cudaMemcpyKind : unsigned char { cudaMemcpyHostToDevice };
enum cudaDeviceAttr : unsigned char { cudaDevAttrMaxSharedMemoryPerBlock };
int cudaMalloc(unsigned **pointer, size_t bytes);
int cudaMemset(void *to, int value, size_t bytes);
int cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind);
int cudaDeviceGetAttribute(int *value, cudaDeviceAttr, int device);
inline int cudaDeviceSynchronize() { return 0; }

void __syncthreads();
[[noreturn]] void __trap();
unsigned __clusterRelativeBlockRank();
unsigned __shfl_xor_sync(unsigned mask, unsigned value, int lanes);
unsigned atomicAdd(unsigned *address, unsigned value);
unsigned atomicExch(unsigned *address, unsigned value);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a < b ? b : a; }

/// Programs declare this and never define it, so that the linter knows nothing of their data.
const void *readInput(size_t bytes);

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
void *dynamicShared();
void *staticShared(int declaration, size_t bytes);

template <class Kernel, class... Arguments>
void launch(const Shape &shape, Kernel kernel, Arguments... arguments) {
  auto thread = [&] { kernel(arguments...); };
  runGrid(shape, [](void *context) { (*static_cast<decltype(thread) *>(context))(); }, &thread);
}

template <class Array> Array &shared(int declaration) {
  // nvcc refuses this even in an instance that is never launched.
  static_assert(sizeof(Array) <= kSharedBytes, "too much shared memory");
  return *static_cast<Array *>(staticShared(declaration, sizeof(Array)));
}

struct Program {
  const char *name;
  int (*run)();
};
/// Ends with a null name.
extern const Program kPrograms[];

} // namespace sim
