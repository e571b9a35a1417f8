// Each thread adds to an element of its own.
#ifndef BX
#define BX 256
#endif

__global__ void atomics_apart(float *out, const float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  atomicAdd(&out[i], a[i]);
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 25;
  atomics_apart<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, n);
}
