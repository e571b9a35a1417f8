// One block sums each row of 256 floats.
#ifndef BX
#define BX 256
#endif

#include "../block_sums.h"

__global__ void sum_256_by_halving(float *out, const float *a, int columns) {
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    sum += a[blockIdx.x * columns + i];
  sum = sumByHalving(sum);
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

void run(void *out, void *a, void *b) {
  sum_256_by_halving<<<32768, BX, BX * sizeof(float)>>>((float *)out, (float *)a, 256);
}
