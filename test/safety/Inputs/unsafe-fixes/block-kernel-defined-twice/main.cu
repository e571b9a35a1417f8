// A build links one of two definitions, and the one that is not linted needs blocks of 16.
__global__ void fillCells(int *out, int n);

int main() {
  const int n = 1 << 22;
  int *out;
  cudaMalloc(&out, n * sizeof(int));
  fillCells<<<(n + 15) / 16, 16>>>(out, n);
  return cudaDeviceSynchronize();
}
