// Reads a texture along its columns.
#ifndef BX
#define BX 16
#define BY 16
#endif

#include "../texture.h"

__global__ void texture_transpose(float *out, cudaTextureObject_t texture, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[y * width + x] = tex2D<float>(texture, y + 0.5f, x + 0.5f);
  }
}

void run(void *out, void *a, void *b) {
  const int width = 8192, height = 8192;
  static const cudaTextureObject_t texture = textureOf(a, width, height);
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  texture_transpose<<<grid, block>>>((float *)out, texture, width, height);
}
