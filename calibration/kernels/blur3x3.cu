// A nine-point stencil in loops.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void blur3x3(float *out, const float *a, const float *b, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && y > 0 && x < width - 1 && y < height - 1) {
    float sum = 0;
    for (int dy = -1; dy <= 1; ++dy)
      for (int dx = -1; dx <= 1; ++dx)
        sum += a[(y + dy) * width + x + dx];
    out[y * width + x] = sum * 0.111f;
  }
}

void run(void *out, void *a, void *b) {
  const int width = 8192, height = 4096;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  blur3x3<<<grid, block>>>((float *)out, (float *)a, (float *)b, width, height);
}
