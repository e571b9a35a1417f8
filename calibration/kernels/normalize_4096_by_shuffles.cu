// One block for each row of 4,096 floats.
#include "../block_sums.h"

__global__ void normalize_4096_by_shuffles(float *out, const float *a, int columns) {
  normalizeRow<sumByShuffles>(out, a, columns);
}

void run(void *out, void *a, void *b) {
  normalize_4096_by_shuffles<<<8192, BX>>>((float *)out, (float *)a, 4096);
}
