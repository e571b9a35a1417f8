// Iterations that are 65536 apart add to one element.
__global__ void shift(int *out, const int *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i * 65536u] += in[i];
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, (1ull << 32) * sizeof(int));
  cudaMalloc(&b, (1ull << 32) * sizeof(int));
  shift<<<8, 256>>>(a, b, n);
  return cudaDeviceSynchronize();
}
