// Every call passes the same count.
__global__ void scale(int *out, const int *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3 * in[i];
}

void run(int *out, const int *in, int n) {
  static int blocks = (n + 255) / 256;
  scale<<<blocks, 256>>>(out, in, n);
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  run(a, b, n);
  run(b, a, n);
  return cudaDeviceSynchronize();
}
