// Long threads, too few for a block of 256 on each SM of an H100.
#ifndef BX
#define BX 256
#endif

__global__ void few_long_threads(float *out, const float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float x = a[i], y = x;
  for (int step = 0; step < 4000; ++step) {
    x = x * x * 0.25f + 0.1f;
    y = y * x + 0.2f;
  }
  out[i] = x + y;
}

void run(void *out, void *a, void *b) {
  const int n = 16384;
  few_long_threads<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, n);
}
