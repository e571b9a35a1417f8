// Exchanges two planes of doubles, whose rows are short.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void swap_planes(double *out, double *a, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    double old = out[y * width + x];
    out[y * width + x] = a[y * width + x];
    a[y * width + x] = old;
  }
}

void run(void *out, void *a, void *b) {
  const int width = 2000, height = 16000;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  swap_planes<<<grid, block>>>((double *)out, (double *)a, width, height);
}
