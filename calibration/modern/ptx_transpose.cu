// A transpose through a tile whose rows are padded by two floats, and so still conflict.
#include <cstdint>

constexpr int kSize = 2048, kTile = 32, kPitch = kTile + 2;

__global__ void ptx_transpose(float *out, const float *in) {
  __shared__ float tile[kTile * kPitch];
  const uint32_t base = static_cast<uint32_t>(__cvta_generic_to_shared(tile));
  const int tx = threadIdx.x, x0 = blockIdx.x * kTile, y0 = blockIdx.y * kTile;
  for (int r = threadIdx.y; r < kTile; r += 8) {
    float v;
    asm("ld.global.nc.f32 %0, [%1];" : "=f"(v) : "l"(in + (y0 + r) * kSize + x0 + tx));
    asm volatile("st.shared.f32 [%0], %1;" ::"r"(base + (r * kPitch + tx) * 4), "f"(v) : "memory");
  }
  __syncthreads();
  for (int r = threadIdx.y; r < kTile; r += 8) {
    float v;
    asm volatile("ld.shared.f32 %0, [%1];" : "=f"(v) : "r"(base + (tx * kPitch + r) * 4));
    out[(x0 + r) * kSize + y0 + tx] = v;
  }
}

void run(void *out, void *a, void *) {
  ptx_transpose<<<dim3(kSize / kTile, kSize / kTile), dim3(32, 8)>>>((float *)out, (float *)a);
}
