// One block for each row of 64 floats.
#include "../block_sums.h"

__global__ void normalize_64_by_halving(float *out, const float *a, int columns) {
  normalizeRow<sumByHalving>(out, a, columns);
}

void run(void *out, void *a, void *b) {
  normalize_64_by_halving<<<131072, BX, BX * sizeof(float)>>>((float *)out, (float *)a, 64);
}
