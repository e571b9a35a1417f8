// One block for each row of 8,192 floats.
#include "../block_sums.h"

__global__ void normalize_8192_by_halving(float *out, const float *a, int columns) {
  normalizeRow<sumByHalving>(out, a, columns);
}

void run(void *out, void *a, void *b) {
  normalize_8192_by_halving<<<2048, BX, BX * sizeof(float)>>>((float *)out, (float *)a, 8192);
}
