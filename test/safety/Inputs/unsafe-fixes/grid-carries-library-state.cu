// Each draw changes the thread's state.
#include <curand_kernel.h>

__global__ void update(float *out, const float *in, int *counts, int n) {
  curandState state;
  curand_init(1, 0, 0, &state);
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    out[i] = in[i] + curand_uniform(&state);
  }
}

int main() {
  const int n = 1 << 22;
  float *in, *out;
  int *counts;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMalloc(&counts, n * sizeof(int));
  update<<<4, 256>>>(out, in, counts, n);
}
