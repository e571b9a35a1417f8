// A row-major copy of two-byte elements.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void copy_rows_shorts(short *out, const short *a, const short *b, int width,
                                 int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[y * width + x] = a[y * width + x];
  }
}

void run(void *out, void *a, void *b) {
  const int width = 8192, height = 8192;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  copy_rows_shorts<<<grid, block>>>((short *)out, (short *)a, (short *)b, width, height);
}
