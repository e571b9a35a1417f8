// A script launches the compiled kernel too, and keeps rows along x.
extern "C" __global__ void bumpCells(int *out, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[row * cols + col] += row + 3 * col;
}

int main() {
  const int rows = 1024, cols = 4096;
  int *out;
  cudaMalloc(&out, rows * cols * sizeof(int));
  bumpCells<<<dim3(rows / 16, cols / 16), dim3(16, 16)>>>(out, rows, cols);
  return cudaDeviceSynchronize();
}
