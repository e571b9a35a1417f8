// Reads and writes the 3 floats of a record.
#ifndef BX
#define BX 256
#endif

__global__ void move_records_3(float *__restrict__ out, const float *__restrict__ a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  for (int f = 0; f < 3; ++f)
    out[3 * i + f] = a[3 * i + f] * 2;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  move_records_3<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, n);
}
