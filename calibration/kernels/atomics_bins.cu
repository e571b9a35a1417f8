// Threads add to 1,024 bins in turn.
#ifndef BX
#define BX 256
#endif

__global__ void atomics_bins(float *out, const float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  atomicAdd(&out[i % 1024], a[i]);
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  atomics_bins<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, n);
}
