// The vector kernel runs only where the address suits it.
#include <cstdint>

__global__ void clearVectors(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 4) reinterpret_cast<float4 *>(a)[i] = make_float4(0, 0, 0, 0);
}

__global__ void clearFloats(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 0;
}

static void clear(float *a, int n) {
  if (reinterpret_cast<uintptr_t>(a) % 16 == 0)
    clearVectors<<<(n / 4 + 255) / 256, 256>>>(a, n);
  else
    clearFloats<<<(n + 255) / 256, 256>>>(a, n);
}

int main() {
  float *a;
  cudaMalloc(&a, 4100 * sizeof(float));
  clear(a + 1, 4096);
}
