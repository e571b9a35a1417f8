// A row-major copy whose rows start off the sector boundaries.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void copy_odd_rows(float *out, const float *a, const float *b, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[y * width + x] = a[y * width + x];
  }
}

void run(void *out, void *a, void *b) {
  const int width = 7001, height = 6000;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  copy_odd_rows<<<grid, block>>>((float *)out, (float *)a, (float *)b, width, height);
}
