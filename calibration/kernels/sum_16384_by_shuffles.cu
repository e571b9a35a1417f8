// One block sums each row of 16,384 floats.
#ifndef BX
#define BX 256
#endif

#include "../block_sums.h"

__global__ void sum_16384_by_shuffles(float *out, const float *a, int columns) {
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    sum += a[blockIdx.x * columns + i];
  sum = sumByShuffles(sum);
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

void run(void *out, void *a, void *b) {
  sum_16384_by_shuffles<<<1024, BX>>>((float *)out, (float *)a, 16384);
}
