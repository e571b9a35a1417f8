// A sum of two arrays that only just outgrow L2.
#ifndef BX
#define BX 256
#endif

__global__ void add_short_arrays(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = a[i] + b[i];
}

void run(void *out, void *a, void *b) {
  const int n = 5 << 20;
  add_short_arrays<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
