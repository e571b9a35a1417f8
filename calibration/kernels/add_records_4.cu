// Adds records of 4 floats. The pointers may alias, so a load waits between any two stores.
#ifndef BX
#define BX 256
#endif

__global__ void add_records_4(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  for (int f = 0; f < 4; ++f)
    out[4 * i + f] = a[4 * i + f] + b[4 * i + f];
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 23;
  add_records_4<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
