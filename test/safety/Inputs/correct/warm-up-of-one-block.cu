// The first launch only warms up.
__global__ void clear(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, 2 * n * sizeof(int));
  cudaMalloc(&b, 2 * n * sizeof(int));
  clear<<<1, 32>>>(a, n);
  clear<<<n / 256, 256>>>(a, n);
  return cudaDeviceSynchronize();
}
