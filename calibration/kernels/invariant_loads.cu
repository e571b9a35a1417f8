// A loop that loads the same two elements in every iteration.
#ifndef BX
#define BX 256
#endif

__global__ void invariant_loads(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float sum = 0;
  for (int k = 0; k < 32; ++k)
    sum += a[i] + b[i];
  out[i] = sum;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  invariant_loads<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
