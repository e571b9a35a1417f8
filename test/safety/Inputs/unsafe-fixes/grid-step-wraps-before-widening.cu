// The step of h is cut to 32 bits, so h depends on the number of iterations.

__global__ void k(float *a, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x, stride = blockDim.x * gridDim.x;
  unsigned long long h = tid * 2654435761u;
  for (int i = tid; i < n; i += stride, h += stride * 2654435761u) a[i] = h % 1000;
}

int main() {
  const int n = 1 << 24;
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  cudaMemset(a, 0, n * sizeof(float));
  k<<<262144, 64>>>(a, n);
  return cudaDeviceSynchronize();
}
