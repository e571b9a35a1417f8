// One block sums each row of 16,384 floats.
#include "../block_sums.h"

__global__ void sum_16384_by_shuffles(float *out, const float *a, int columns) {
  sumRow<sumByShuffles>(out, a, columns);
}

void run(void *out, void *a, void *b) {
  sum_16384_by_shuffles<<<1024, BX>>>((float *)out, (float *)a, 16384);
}
