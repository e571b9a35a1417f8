// A step of SGD with momentum, whose three arrays are moved in different ways.
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>

constexpr int kThreads = 256, kItems = 4;

__global__ void cub_momentum(float *weights, float *velocity, const float *gradient, float rate) {
  using LoadVectors = cub::BlockLoad<float, kThreads, kItems, cub::BLOCK_LOAD_VECTORIZE>;
  using LoadTransposed = cub::BlockLoad<float, kThreads, kItems, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using StoreVectors = cub::BlockStore<float, kThreads, kItems, cub::BLOCK_STORE_VECTORIZE>;
  using StoreDirect = cub::BlockStore<float, kThreads, kItems, cub::BLOCK_STORE_DIRECT>;
  __shared__ typename LoadTransposed::TempStorage storage;
  const int offset = blockIdx.x * kThreads * kItems;
  float w[kItems], v[kItems], g[kItems];
  LoadVectors().Load(weights + offset, w);
  LoadVectors().Load(velocity + offset, v);
  LoadTransposed(storage).Load(gradient + offset, g);
#pragma unroll
  for (int i = 0; i < kItems; ++i) {
    v[i] = 0.9f * v[i] + g[i];
    w[i] -= rate * v[i];
  }
  StoreVectors().Store(weights + offset, w);
  StoreDirect().Store(velocity + offset, v);
}

void run(void *out, void *a, void *b) {
  cub_momentum<<<4096, kThreads>>>((float *)out, (float *)a, (float *)b, 0.01f);
}
