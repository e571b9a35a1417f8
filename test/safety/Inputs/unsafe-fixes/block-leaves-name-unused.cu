// A new grid would leave `blocks` unused.
#pragma nv_diag_error 177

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
  int blocks = (n + 15) >> 4;
  scale<<<blocks, 16>>>(a, b, n);
  return cudaDeviceSynchronize();
}
