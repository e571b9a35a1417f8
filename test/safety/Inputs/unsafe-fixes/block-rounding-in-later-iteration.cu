// The size of the later launches leaves room for adding 15, and not 255.
__global__ void mark(char *a, int n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 1;
}

void run(char *a, int rounds) {
  int n = 100000000;
  for (int round = 0; round < rounds; ++round) {
    mark<<<(n + 15) / 16, 16>>>(a, n);
    n = 2147483600;
  }
}
