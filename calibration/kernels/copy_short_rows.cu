// Copies a plane of doubles whose rows are short.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void copy_short_rows(double *out, const double *a, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[y * width + x] = a[y * width + x];
  }
}

void run(void *out, void *a, void *b) {
  const int width = 2000, height = 16000;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  copy_short_rows<<<grid, block>>>((double *)out, (double *)a, width, height);
}
