// One block for each row of 1,024 floats.
#include "../block_sums.h"

__global__ void normalize_1024_by_shuffles(float *out, const float *a, int columns) {
  normalizeRow<sumByShuffles>(out, a, columns);
}

void run(void *out, void *a, void *b) {
  normalize_1024_by_shuffles<<<2048, BX>>>((float *)out, (float *)a, 1024);
}
