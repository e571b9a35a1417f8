// The include path picks one of two headers, and the other one's kernel needs blocks of 16.
#include "fill_cells.cuh"

int main() {
  const int n = 1 << 22;
  int *out;
  cudaMalloc(&out, n * sizeof(int));
  fillCells<<<(n + 15) / 16, 16>>>(out, n);
  return cudaDeviceSynchronize();
}
