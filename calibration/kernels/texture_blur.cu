// Sums a window of 5x5 texels.
#ifndef BX
#define BX 16
#define BY 16
#endif

#include "../texture.h"

__global__ void texture_blur(float *out, cudaTextureObject_t texture, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    float sum = 0;
    for (int dy = -2; dy <= 2; ++dy)
      for (int dx = -2; dx <= 2; ++dx)
        sum += tex2D<float>(texture, x + dx, y + dy);
    out[y * width + x] = sum;
  }
}

void run(void *out, void *a, void *b) {
  const int width = 4096, height = 4096;
  static const cudaTextureObject_t texture = textureOf(a, width, height);
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  texture_blur<<<grid, block>>>((float *)out, texture, width, height);
}
