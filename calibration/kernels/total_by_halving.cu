// One element for each thread, and one atomic for each block.
#ifndef BX
#define BX 256
#endif

#include "../block_sums.h"

__global__ void total_by_halving(float *out, const float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = sumByHalving(i < n ? a[i] : 0.0f);
  if (threadIdx.x == 0)
    atomicAdd(out, sum);
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  total_by_halving<<<(n + BX - 1) / BX, BX, BX * sizeof(float)>>>((float *)out, (float *)a, n);
}
