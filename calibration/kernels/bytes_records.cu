// Sums the 16 bytes of a record one by one.
#ifndef BX
#define BX 256
#endif

__global__ void bytes_records(int *__restrict__ out, const char *__restrict__ a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int sum = 0;
  for (int f = 0; f < 16; ++f)
    sum += a[16 * i + f];
  out[i] = sum;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  bytes_records<<<(n + BX - 1) / BX, BX>>>((int *)out, (char *)a, n);
}
