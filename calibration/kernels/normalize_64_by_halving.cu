// One block for each row of 64 floats.
#ifndef BX
#define BX 256
#endif

#include "../block_sums.h"

__global__ void normalize_64_by_halving(float *out, const float *a, int columns) {
  const float *row = a + blockIdx.x * columns;
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    sum += row[i] * row[i];
  float scale = rsqrtf(sumByHalving(sum) / columns);
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    out[blockIdx.x * columns + i] = row[i] * scale;
}

void run(void *out, void *a, void *b) {
  normalize_64_by_halving<<<131072, BX, BX * sizeof(float)>>>((float *)out, (float *)a, 64);
}
