// The call that gives the grid also clears an array.
__global__ void scale(int *out, const int *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3 * in[i];
}

int prepare(int *in, int n) {
  cudaMemset(in, 0, n * sizeof(int));
  return (n + 15) / 16;
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  scale<<<prepare(b, n), 16>>>(a, b, n);
  return cudaDeviceSynchronize();
}
