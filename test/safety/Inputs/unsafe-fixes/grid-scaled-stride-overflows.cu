// With more threads, tid * 8192 overflows.

__global__ void k(float *a, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x, stride = blockDim.x * gridDim.x;
  for (int i = tid * 8192; i < n; i += stride * 8192) a[i] = 1;
}

int main() {
  const int n = 1 << 30;
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  k<<<2, 256>>>(a, n);
  return cudaDeviceSynchronize();
}
