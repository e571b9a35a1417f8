// Scales floats and rounds them to halves, in a striped arrangement.
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
#include <cuda_fp16.h>

template <int Threads, int Items>
__global__ void cub_cast_to_half(half *out, const float *in, float scale, int n) {
  using Load = cub::BlockLoad<float, Threads, Items, cub::BLOCK_LOAD_STRIPED>;
  using Store = cub::BlockStore<half, Threads, Items, cub::BLOCK_STORE_STRIPED>;
  const int offset = blockIdx.x * Threads * Items;
  const int valid = min(n - offset, Threads * Items);
  float wide[Items];
  half narrow[Items];
  Load().Load(in + offset, wide, valid, 0.0f);
#pragma unroll
  for (int i = 0; i < Items; ++i)
    narrow[i] = __float2half(wide[i] * scale);
  Store().Store(out + offset, narrow, valid);
}

void run(void *out, void *a, void *) {
  const int n = 4000000;
  cub_cast_to_half<256, 4><<<(n + 1023) / 1024, 256>>>((half *)out, (float *)a, 0.5f, n);
}
