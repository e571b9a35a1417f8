// Each thread stores once more, in the test that fails.
__device__ bool mark(float *a, int i, int n) { a[i] = 1; return i < n; }
__global__ void k(float *a, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x, stride = blockDim.x * gridDim.x;
  for (int i = tid; mark(a, i, n); i += stride) {}
}
int main() {
  const int n = 1 << 24;
  float *a;
  cudaMalloc(&a, 2 * n * sizeof(float));
  k<<<262144, 64>>>(a, n / 2);
  return cudaDeviceSynchronize();
}
