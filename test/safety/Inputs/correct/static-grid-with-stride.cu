// A grid-stride loop covers any count.
__global__ void shift(int *out, const int *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = in[i] + 1;
}

void run(int *out, const int *in, int n) {
  static int blocks = (n + 255) / 256;
  shift<<<blocks, 256>>>(out, in, n);
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  run(a, b, n / 2);
  run(b, a, n);
  return cudaDeviceSynchronize();
}
