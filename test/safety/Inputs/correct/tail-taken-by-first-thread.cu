// The first thread takes what the grid leaves.
__global__ void scale(int *out, const int *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3 * in[i];
  if (i == 0)
    for (int j = n - n % 256; j < n; ++j)
      out[j] = 3 * in[j];
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  scale<<<(n - 3) / 256, 256>>>(a, b, n - 3);
  return cudaDeviceSynchronize();
}
