// Turns a texture by 45 degrees.
#ifndef BX
#define BX 16
#define BY 16
#endif

#include "../texture.h"

__global__ void texture_rotate(float *out, cudaTextureObject_t texture, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    float u = x - 0.5f * width, v = y - 0.5f * height;
    out[y * width + x] =
        tex2D<float>(texture, 0.707f * (u - v) + 0.5f * width, 0.707f * (u + v) + 0.5f * height);
  }
}

void run(void *out, void *a, void *b) {
  const int width = 8192, height = 8192;
  static const cudaTextureObject_t texture = textureOf(a, width, height);
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  texture_rotate<<<grid, block>>>((float *)out, texture, width, height);
}
