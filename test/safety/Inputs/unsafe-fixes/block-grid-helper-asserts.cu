// The helper refuses a block that does not divide the count.
#include <cassert>

__global__ void scale(int *out, const int *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3 * in[i];
}

int blocksFor(int count, int threads) {
  assert(count % threads == 0);
  return (count + threads - 1) / threads;
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  scale<<<blocksFor(n - 16, 16), 16>>>(a, b, n - 16);
  return cudaDeviceSynchronize();
}
