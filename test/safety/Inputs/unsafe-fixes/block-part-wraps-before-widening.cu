// Only the part of threadIdx is cut to 32 bits, so h depends on the block.

__global__ void k(float *a, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x, stride = blockDim.x * gridDim.x;
  unsigned long long h = blockIdx.x * blockDim.x * 2654435761ull + threadIdx.x * 2654435761u;
  if (tid < n) a[tid] = h % 1000;
}

int main() {
  const int n = 1 << 24;
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  cudaMemset(a, 0, n * sizeof(float));
  k<<<(n + 15) / 16, 16>>>(a, n);
  return cudaDeviceSynchronize();
}
