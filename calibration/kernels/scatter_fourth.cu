// Writes every fourth element.
#ifndef BX
#define BX 256
#endif

__global__ void scatter_fourth(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[4 * i] = a[i];
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  scatter_fourth<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
