// One block sums each row of 262,144 floats.
#ifndef BX
#define BX 256
#endif

#include "../block_sums.h"

__global__ void sum_262144_by_halving(float *out, const float *a, int columns) {
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    sum += a[blockIdx.x * columns + i];
  sum = sumByHalving(sum);
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

void run(void *out, void *a, void *b) {
  sum_262144_by_halving<<<100, BX, BX * sizeof(float)>>>((float *)out, (float *)a, 262144);
}
