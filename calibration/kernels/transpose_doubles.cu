// A naive transpose of doubles.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void transpose_doubles(double *out, const double *a, const double *b, int width,
                                  int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[x * height + y] = a[y * width + x];
  }
}

void run(void *out, void *a, void *b) {
  const int width = 4096, height = 4096;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  transpose_doubles<<<grid, block>>>((double *)out, (double *)a, (double *)b, width, height);
}
