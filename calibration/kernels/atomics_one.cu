// All threads add to one element.
#ifndef BX
#define BX 256
#endif

__global__ void atomics_one(float *out, const float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  atomicAdd(out, a[i]);
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 19;
  atomics_one<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, n);
}
