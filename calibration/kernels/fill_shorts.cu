// Writes two bytes a thread.
#ifndef BX
#define BX 256
#endif

__global__ void fill_shorts(short *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i] = i;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  fill_shorts<<<(n + BX - 1) / BX, BX>>>((short *)out, n);
}
