// One block for each row of 50,000 floats.
#ifndef BX
#define BX 256
#endif

#include "../block_sums.h"

__global__ void normalize_50000_by_shuffles(float *out, const float *a, int columns) {
  const float *row = a + blockIdx.x * columns;
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    sum += row[i] * row[i];
  float scale = rsqrtf(sumByShuffles(sum) / columns);
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    out[blockIdx.x * columns + i] = row[i] * scale;
}

void run(void *out, void *a, void *b) {
  normalize_50000_by_shuffles<<<64, BX>>>((float *)out, (float *)a, 50000);
}
