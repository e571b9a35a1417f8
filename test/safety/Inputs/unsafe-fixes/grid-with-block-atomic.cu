// The addition is atomic only within the one block.

__global__ void update(float *out, const float *in, int *counts, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd_block(counts + i % 256, int(in[i]));
  }
}

int main() {
  const int n = 1 << 22;
  float *in, *out;
  int *counts;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMalloc(&counts, n * sizeof(int));
  update<<<1, 256>>>(out, in, counts, n);
}
