// Reads one element of each sector.
#ifndef BX
#define BX 256
#endif

__global__ void every_eighth(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i] = a[8 * i];
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  every_eighth<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
