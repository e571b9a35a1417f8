// One byte a thread, in one dimension.
#ifndef BX
#define BX 256
#endif

__global__ void invert_bytes(unsigned char *out, const unsigned char *a, const unsigned char *b,
                             int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i] = 255 - a[i];
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 26;
  invert_bytes<<<(n + BX - 1) / BX, BX>>>((unsigned char *)out, (unsigned char *)a,
                                          (unsigned char *)b, n);
}
