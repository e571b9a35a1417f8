// A 49-point convolution.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void convolve7x7(float *out, const float *a, const float *b, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    float sum = 0;
    for (int dy = 0; dy < 7; ++dy)
      for (int dx = 0; dx < 7; ++dx)
        sum += a[(y + dy) * width + x + dx] * b[dy * 7 + dx];
    out[y * width + x] = sum;
  }
}

void run(void *out, void *a, void *b) {
  const int width = 4096, height = 4096;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  convolve7x7<<<grid, block>>>((float *)out, (float *)a, (float *)b, width, height);
}
