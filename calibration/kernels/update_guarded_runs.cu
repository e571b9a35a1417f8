// Each thread updates 4 floats in a row, each under a test of its own.
#ifndef BX
#define BX 256
#endif

__global__ void update_guarded_runs(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  for (int f = 0; f < 4; ++f)
    if (4 * i + f < 4 * n - 1)
      data[4 * i + f] *= 0.5f;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  update_guarded_runs<<<(n + BX - 1) / BX, BX>>>((float *)out, n);
}
