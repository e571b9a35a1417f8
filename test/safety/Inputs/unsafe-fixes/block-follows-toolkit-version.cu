// Another toolkit takes the other branch.
#include <cuda_runtime.h>

__global__ void add(int *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int step = CUDART_VERSION >= 99000 ? threadIdx.x : 1;
  if (i < n) a[i] += step;
}

void run(int *a) { add<<<(1 << 22) / 16, 16>>>(a, 1 << 22); }
