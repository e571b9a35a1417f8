// Writes the 8 floats of a record one by one.
#ifndef BX
#define BX 256
#endif

__global__ void write_records_8(float *__restrict__ out, const float *__restrict__ a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float value = a[i];
  for (int f = 0; f < 8; ++f)
    out[8 * i + f] = value * f;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 23;
  write_records_8<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, n);
}
