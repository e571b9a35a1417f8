// Another file sets `factor` through the global, and the result then follows the block.
__global__ void mark(int *out, int n, int factor) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = factor * blockIdx.x;
}

int *target;
void configure();

int main() {
  const int n = 1 << 22;
  int *a, factor = 0;
  cudaMalloc(&a, n * sizeof(int));
  target = &factor;
  configure();
  mark<<<n / 16, 16>>>(a, n, factor);
}
