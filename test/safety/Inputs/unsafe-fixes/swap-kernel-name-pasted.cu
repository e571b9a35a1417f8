// Another build launches the kernel under a pasted name.
__global__ void copy_rows(int *out, const int *in, int rows, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns)
    out[row * columns + column] = in[row * columns + column];
}

#define RUN(what) copy_##what<<<dim3(2, 64), dim3(32, 8)>>>(b, a, 64, 512)

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  copy_rows<<<dim3(32, 512), dim3(32, 8)>>>(a, b, 1024, 4096);
#ifdef TWICE
  RUN(rows);
#endif
  return cudaDeviceSynchronize();
}
