// Each run of 256 threads adds to one element.
#ifndef BX
#define BX 256
#endif

__global__ void atomics_runs(float *out, const float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  atomicAdd(&out[i / 256], a[i]);
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  atomics_runs<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, n);
}
