// One block sums each row of 262,144 floats.
#include "../block_sums.h"

__global__ void sum_262144_by_halving(float *out, const float *a, int columns) {
  sumRow<sumByHalving>(out, a, columns);
}

void run(void *out, void *a, void *b) {
  sum_262144_by_halving<<<100, BX, BX * sizeof(float)>>>((float *)out, (float *)a, 262144);
}
