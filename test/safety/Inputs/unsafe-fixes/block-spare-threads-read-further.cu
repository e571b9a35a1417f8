// Spare threads would run the loop past the end of b.
__global__ void k(float *a, float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float s = 0;
  for (int t = 0; t <= i; ++t) s += b[t];
  if (i < n) a[i] = s;
}

int main(int argc, char **argv) {
  float *a, *b;
  cudaMalloc(&a, 1u << 30);
  cudaMalloc(&b, 1u << 30);
  const int n = 1000016;
  cudaMalloc(&b, n * sizeof(float));
  k<<<(n + 15) / 16, 16>>>(a, b, n);
  return cudaDeviceSynchronize();
}
