// One thread sums one column.
#ifndef BX
#define BX 256
#endif

__global__ void column_sums(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float sum = 0;
  for (int k = 0; k < 512; ++k)
    sum += a[k * n + i];
  out[i] = sum;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 17;
  column_sums<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
