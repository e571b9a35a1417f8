// Three bytes in, one out.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void grey_from_rgb(unsigned char *out, const unsigned char *a, const unsigned char *b,
                              int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    int p = y * width + x;
    out[p] = (77 * a[3 * p] + 150 * a[3 * p + 1] + 29 * a[3 * p + 2]) >> 8;
  }
}

void run(void *out, void *a, void *b) {
  const int width = 8192, height = 4096;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  grey_from_rgb<<<grid, block>>>((unsigned char *)out, (unsigned char *)a, (unsigned char *)b,
                                 width, height);
}
