// A table holds the widths that fit one block, and the others take the general kernel.
#include <set>

__global__ void clearRow(float *a) { a[threadIdx.x] = 0; }

__global__ void clearAny(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 0;
}

static void clear(float *a, int width, const std::set<int> &fitting) {
  if (fitting.count(width))
    clearRow<<<1, width>>>(a);
  else
    clearAny<<<(width + 255) / 256, 256>>>(a, width);
}

int main() {
  float *a;
  cudaMalloc(&a, 4096 * sizeof(float));
  clear(a, 4096, {128, 256, 512});
}
