// Writes the 6 floats of a record one by one.
#ifndef BX
#define BX 256
#endif

__global__ void write_records_6(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int f = 0; f < 6; ++f)
    if (i < n)
      out[6 * i + f] = i + f;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 23;
  write_records_6<<<(n + BX - 1) / BX, BX>>>((float *)out, n);
}
