// One byte per thread.
#ifndef BX
#define BX 8
#define BY 8
#endif

__global__ void threshold_bytes(unsigned char *out, const unsigned char *a, const unsigned char *b,
                                int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[y * width + x] = a[y * width + x] > 127 ? 255 : 0;
  }
}

void run(void *out, void *a, void *b) {
  const int width = 8192, height = 8192;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  threshold_bytes<<<grid, block>>>((unsigned char *)out, (unsigned char *)a, (unsigned char *)b,
                                   width, height);
}
