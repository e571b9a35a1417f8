// A bound on the factor from above is none on its square.
__global__ void increment(float *m, int rows, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) m[(size_t)row * columns + column] += 1;
}

int main(int argc, char **argv) {
  float *m;
  cudaMalloc(&m, sizeof(float) << 30);
  const int side = atoi(argv[1]), rows = side * side;
  if (side > 64) return 1;
  const dim3 block(32, 8), grid((rows + block.x - 1) / block.x, (256 + block.y - 1) / block.y);
  increment<<<grid, block>>>(m, rows, 256);
}
