// One block for each row of 50,000 floats.
#include "../block_sums.h"

__global__ void normalize_50000_by_shuffles(float *out, const float *a, int columns) {
  normalizeRow<sumByShuffles>(out, a, columns);
}

void run(void *out, void *a, void *b) {
  normalize_50000_by_shuffles<<<64, BX>>>((float *)out, (float *)a, 50000);
}
