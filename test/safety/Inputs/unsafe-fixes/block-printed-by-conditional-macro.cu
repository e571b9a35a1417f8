// In another build a macro prints the block.
#ifdef VERBOSE
#define REPORT() printf("%d", threads)
#else
#define REPORT()
#endif

__global__ void scale(int *out, const int *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3 * in[i];
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  int threads = 16;
  scale<<<(n + threads - 1) / threads, threads>>>(a, b, n);
  REPORT();
  return cudaDeviceSynchronize();
}
