// Thread 0 starts at -1, which the unsigned test takes as huge. It must have no later element.

__global__ void k(float *a, size_t n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x, stride = blockDim.x * gridDim.x;
  for (int i = tid - 1; i < n - 1; i += stride) a[i] = 1;
}

int main() {
  const int n = 1 << 24;
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  cudaMemset(a, 0, n * sizeof(float));
  k<<<262144, 64>>>(a, n);
  return cudaDeviceSynchronize();
}
