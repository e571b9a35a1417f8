// One block for each row of 768 floats.
#include "../block_sums.h"

__global__ void normalize_768_by_halving(float *out, const float *a, int columns) {
  normalizeRow<sumByHalving>(out, a, columns);
}

void run(void *out, void *a, void *b) {
  normalize_768_by_halving<<<16384, BX, BX * sizeof(float)>>>((float *)out, (float *)a, 768);
}
