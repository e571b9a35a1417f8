// The second pass stores the last index that its thread had in the first.

__global__ void k(float *a, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x, stride = blockDim.x * gridDim.x;
  float previous = 0;
  for (int pass = 0; pass < 2; ++pass) {
    float v;
    for (int i = tid; i < n; i += stride) { v = i; a[i] = previous; }
    previous = v;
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
