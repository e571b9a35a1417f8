// Each thread sums its own eight items, read directly and written through a transpose.
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>

constexpr int kThreads = 128, kItems = 8;

__global__ void cub_running_sum(float *out, const float *in) {
  using Load = cub::BlockLoad<float, kThreads, kItems, cub::BLOCK_LOAD_DIRECT>;
  using Store = cub::BlockStore<float, kThreads, kItems, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ typename Store::TempStorage storage;
  const int offset = blockIdx.x * kThreads * kItems;
  float items[kItems];
  Load().Load(in + offset, items);
#pragma unroll
  for (int i = 1; i < kItems; ++i)
    items[i] += items[i - 1];
  Store(storage).Store(out + offset, items);
}

void run(void *out, void *a, void *) {
  cub_running_sum<<<4096, kThreads>>>((float *)out, (float *)a);
}
