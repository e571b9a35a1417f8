// The carry of one iteration goes into the next.

__global__ void update(float *out, const float *in, int *counts, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned sum;
    asm volatile("addc.cc.u32 %0, %1, -1;" : "=r"(sum) : "r"(counts[i]));
    out[i] = in[i] + sum;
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
