// The first 100 threads fail the unsigned test. They must have no later elements.

__global__ void k(float *a, unsigned n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x, stride = blockDim.x * gridDim.x;
  for (unsigned i = tid; i - 100 < n - 100; i += stride) a[i] = 1;
}

int main() {
  const int n = 1 << 24;
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  cudaMemset(a, 0, n * sizeof(float));
  k<<<262144, 64>>>(a, n);
  return cudaDeviceSynchronize();
}
