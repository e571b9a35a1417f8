// A grid-stride loop in two blocks for each SM, and one atomic for each block.
#include "../block_sums.h"

__global__ void total_by_strides(float *out, const float *a, const float *b, int n) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += a[i] * b[i];
  sum = sumByHalving(sum);
  if (threadIdx.x == 0)
    atomicAdd(out, sum);
}

void run(void *out, void *a, void *b) {
  total_by_strides<<<264, BX, BX * sizeof(float)>>>((float *)out, (float *)a, (float *)b, 1 << 24);
}
