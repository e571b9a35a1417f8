// One thread sums a row of 16.
#ifndef BX
#define BX 256
#endif

__global__ void short_rows(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float sum = 0;
  for (int k = 0; k < 16; ++k)
    sum += a[i * 16 + k];
  out[i] = sum;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 22;
  short_rows<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
