// The product is meant to wrap around.
__global__ void scale(int *out, const int *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[(i * 2654435761u) >> 10];
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  scale<<<n / 256, 256>>>(a, b, n);
  return cudaDeviceSynchronize();
}
