// One block sums each row of 256 floats.
#include "../block_sums.h"

__global__ void sum_256_by_halving(float *out, const float *a, int columns) {
  sumRow<sumByHalving>(out, a, columns);
}

void run(void *out, void *a, void *b) {
  sum_256_by_halving<<<32768, BX, BX * sizeof(float)>>>((float *)out, (float *)a, 256);
}
