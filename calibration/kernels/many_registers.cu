// Holds 64 values per thread in registers.
#ifndef BX
#define BX 512
#endif

__global__ void many_registers(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float v[64];
#pragma unroll
  for (int k = 0; k < 64; ++k)
    v[k] = a[k * n + i];
  for (int pass = 0; pass < 8; ++pass) {
#pragma unroll
    for (int k = 0; k < 64; ++k)
      v[k] = v[k] * v[(k + 7) % 64] + 0.5f;
  }
#pragma unroll
  for (int k = 0; k < 64; ++k)
    out[k * n + i] = v[k];
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 20;
  many_registers<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
