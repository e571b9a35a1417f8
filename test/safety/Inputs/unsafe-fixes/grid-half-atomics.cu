// Sums of __half depend on their order.
#include <cuda_fp16.h>
__global__ void k(__half *a, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x, stride = blockDim.x * gridDim.x;
  for (int i = tid; i < n; i += stride) atomicAdd(a + i % (1 << 23), __float2half(i < (1 << 23) ? 2048.f : -2048.f));
}

int main() {
  const int n = 1 << 24;
  __half *a;
  cudaMalloc(&a, n);
  cudaMemset(a, 0x38, n); // each 0.527
  k<<<131072, 64>>>(a, n);
  return cudaDeviceSynchronize();
}
