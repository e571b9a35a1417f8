// A stream that fits in L2.
#ifndef BX
#define BX 256
#endif

__global__ void small_saxpy(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i] = 2.0f * a[i] + b[i];
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 20;
  small_saxpy<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
