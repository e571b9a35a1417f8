// One element for each thread, and one atomic for each block.
#include "../block_sums.h"

__global__ void total_by_shuffles(float *out, const float *a, int n) {
  addToTotal<sumByShuffles>(out, a, n);
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 25;
  total_by_shuffles<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, n);
}
