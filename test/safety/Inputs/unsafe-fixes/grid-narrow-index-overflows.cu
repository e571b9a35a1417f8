// The bound has 64 bits, and a longer stride takes the index past its 32.

__global__ void k(char *a, size_t n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x, stride = blockDim.x * gridDim.x;
  for (int i = tid; i < n; i += stride) a[i] = 1;
}

int main() {
  const size_t n = 2147400000;
  char *a;
  cudaMalloc(&a, n);
  k<<<8, 256>>>(a, n);
  return cudaDeviceSynchronize();
}
