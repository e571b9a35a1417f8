// One block for each row of 128 floats.
#include "../block_sums.h"

__global__ void normalize_128_by_shuffles(float *out, const float *a, int columns) {
  normalizeRow<sumByShuffles>(out, a, columns);
}

void run(void *out, void *a, void *b) {
  normalize_128_by_shuffles<<<131072, BX>>>((float *)out, (float *)a, 128);
}
