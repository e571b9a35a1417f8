// Transposes a 64x64 tile of mma fragments with stmatrix and ldmatrix. The 16-byte chunks of each
// row are swizzled, so neither conflicts. It needs sm_90.
#include <cstdint>
#include <cuda_fp16.h>

__device__ __forceinline__ uint32_t swizzled(uint32_t base, int row, int chunk) {
  return base + row * 128 + (chunk ^ (row & 7)) * 16;
}

__global__ void ptx_swizzled_fragments(uint4 *out, const uint4 *in) {
  __shared__ __align__(128) half tile[64 * 64];
  const uint32_t base = static_cast<uint32_t>(__cvta_generic_to_shared(tile));
  const int t = threadIdx.x, warp = t / 32, lane = t % 32;
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    const uint4 c = in[(blockIdx.x * 4 + k) * 128 + t];
    const uint32_t address = swizzled(base, warp * 16 + lane % 16, k * 2 + lane / 16);
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(address),
                 "r"(c.x), "r"(c.y), "r"(c.z), "r"(c.w)
                 : "memory");
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    uint4 a;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a.x), "=r"(a.z), "=r"(a.y), "=r"(a.w)
                 : "r"(swizzled(base, k * 16 + lane % 16, warp * 2 + lane / 16)));
    out[(blockIdx.x * 4 + k) * 128 + t] = a;
  }
}

void run(void *out, void *a, void *) {
  ptx_swizzled_fragments<<<4096, 128>>>((uint4 *)out, (uint4 *)a);
}
