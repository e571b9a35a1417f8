// Stages a 64x64 tile of halves with cp.async, and packs it as mma fragments. The rows are 128
// bytes apart and not swizzled, so the eight rows of each ldmatrix share their banks.
#include <cstdint>
#include <cuda_fp16.h>

constexpr int kColumns = 4096, kTile = 64;

__device__ __forceinline__ uint32_t sharedAddress(const void *pointer) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

__global__ void ptx_async_fragments(uint4 *packed, const half *weights) {
  __shared__ __align__(128) half tile[kTile][kTile];
  const int t = threadIdx.x, warp = t / 32, lane = t % 32;
  const half *source = weights + blockIdx.y * kTile * kColumns + blockIdx.x * kTile;
#pragma unroll
  for (int step = 0; step < 4; ++step) {
    const int row = step * 16 + t / 8, column = t % 8 * 8;
    asm volatile(
        "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(sharedAddress(&tile[row][column])),
        "l"(source + row * kColumns + column));
  }
  asm volatile("cp.async.commit_group;");
  asm volatile("cp.async.wait_group 0;" ::: "memory");
  __syncthreads();

  const int block = blockIdx.y * gridDim.x + blockIdx.x;
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    uint4 a;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a.x), "=r"(a.y), "=r"(a.z), "=r"(a.w)
                 : "r"(sharedAddress(&tile[warp * 16 + lane % 16][k * 16 + lane / 16 * 8])));
    packed[(block * 4 + k) * 128 + t] = a;
  }
}

void run(void *out, void *a, void *) {
  ptx_async_fragments<<<dim3(kColumns / kTile, 64), 128>>>((uint4 *)out, (half *)a);
}
