// Only a thread's first iteration is sure to set the variable.

__global__ void update(float *out, const float *in, int *counts, int n) {
  float last;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    if (counts[i] == 0) last = in[i];
    out[i] = last;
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
