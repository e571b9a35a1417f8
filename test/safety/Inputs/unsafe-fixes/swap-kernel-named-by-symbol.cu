// The driver API finds the kernel by its symbol, and its launch keeps rows along x.
#include <cuda.h>

__global__ void bumpCells(int *out, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[row * cols + col] += row + 3 * col;
}

CUfunction lookUp(CUmodule module) {
  CUfunction function;
  cuModuleGetFunction(&function, module, "_Z9bumpCellsPiii");
  return function;
}

int main() {
  const int rows = 1024, cols = 4096;
  int *out;
  cudaMalloc(&out, rows * cols * sizeof(int));
  bumpCells<<<dim3(rows / 16, cols / 16), dim3(16, 16)>>>(out, rows, cols);
  return cudaDeviceSynchronize();
}
