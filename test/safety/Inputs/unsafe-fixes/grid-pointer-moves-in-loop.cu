// The second launch reads what it writes.
__global__ void shift(int *out, const int *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = in[i] + 1;
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  const int *in = b;
  for (int pass = 0; pass < 2; ++pass) {
    shift<<<8, 256>>>(a + 2048, in, n - 2048);
    in = a;
  }
  return cudaDeviceSynchronize();
}
