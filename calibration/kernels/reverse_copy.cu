// Reads backwards.
#ifndef BX
#define BX 256
#endif

__global__ void reverse_copy(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i] = a[n - 1 - i];
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 26;
  reverse_copy<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
