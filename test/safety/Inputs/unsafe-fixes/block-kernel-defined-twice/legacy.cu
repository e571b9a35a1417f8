__global__ void fillCells(int *out, int n) {
  const int i = blockIdx.x * 16 + threadIdx.x;
  if (i < n) out[i] = i;
}
