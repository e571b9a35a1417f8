// The unsigned sum steps back by one.
__global__ void scale(int *out, const int *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n)
    out[i] = in[i + ~0u];
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  scale<<<n / 256, 256>>>(a, b, n);
  return cudaDeviceSynchronize();
}
