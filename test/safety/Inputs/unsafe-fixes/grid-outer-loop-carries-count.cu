// The second pass stores how many iterations its thread ran in the first.

__global__ void k(float *a, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x, stride = blockDim.x * gridDim.x;
  int done = 0;
  for (int pass = 0; pass < 2; ++pass) {
    const int before = done;
    for (int i = tid; i < n; i += stride) { a[i] = before; ++done; }
  }
}

int main() {
  const int n = 1 << 24;
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  cudaMemset(a, 0, n * sizeof(float));
  k<<<262144, 64>>>(a, n);
  return cudaDeviceSynchronize();
}
