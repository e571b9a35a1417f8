// The count has 64 bits, and is small.
#include <vector>

__global__ void clear(int *out, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  std::vector<int> host{1, 2, 3};
  host.resize(1000);
  clear<<<(host.size() + 255) / 256, 256>>>(a, host.size());
  return cudaDeviceSynchronize();
}
