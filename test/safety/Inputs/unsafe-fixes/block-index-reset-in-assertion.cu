// With NDEBUG, the step stays the thread's index.
#include <cassert>

__global__ void add(int *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int step = threadIdx.x;
  assert((step = 1));
  if (i < n) a[i] += step;
}

void run(int *a) { add<<<(1 << 22) / 16, 16>>>(a, 1 << 22); }
