// The bound leaves room for adding 15, and not 255.
__global__ void mark(char *a, int n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 1;
}

void run(char *a, int n) {
  if (n < 1 || n > 2147483647 - 15) return;
  mark<<<(n + 15) / 16, 16>>>(a, n);
}
