// Sums the 16 floats of a record.
#ifndef BX
#define BX 256
#endif

__global__ void read_records_16(float *__restrict__ out, const float *__restrict__ a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float sum = 0;
  for (int f = 0; f < 16; ++f)
    sum += a[16 * i + f];
  out[i] = sum;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 23;
  read_records_16<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, n);
}
