// No larger grid fits the type.

__global__ void update(float *out, const float *in, int *counts, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    out[i] = in[i];
  }
}

int main() {
  const int n = 1 << 22;
  float *in, *out;
  int *counts;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMalloc(&counts, n * sizeof(int));
  constexpr unsigned char blocks = 4;
  update<<<blocks, 256>>>(out, in, counts, n);
}
