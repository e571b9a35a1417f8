// One element for each thread, and one atomic for each block.
#include "../block_sums.h"

__global__ void total_by_halving(float *out, const float *a, int n) {
  addToTotal<sumByHalving>(out, a, n);
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  total_by_halving<<<(n + BX - 1) / BX, BX, BX * sizeof(float)>>>((float *)out, (float *)a, n);
}
