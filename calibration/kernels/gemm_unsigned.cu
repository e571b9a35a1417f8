// A matrix product whose indices may wrap around, so the compiler cannot step a pointer instead.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void gemm_unsigned(float *out, const float *a, const float *b, unsigned n) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n)
    return;
  float sum = 0;
  for (unsigned k = 0; k < n; ++k)
    sum += a[y * n + k] * b[k * n + x];
  out[y * n + x] = sum;
}

void run(void *out, void *a, void *b) {
  const int n = 1024;
  dim3 block(BX, BY), grid((n + BX - 1) / BX, (n + BY - 1) / BY);
  gemm_unsigned<<<grid, block>>>((float *)out, (float *)a, (float *)b, n);
}
