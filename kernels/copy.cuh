// The row-major copy that the copy_* programs launch.
#pragma once

#include "demo.cuh"

__global__ void copyImage(float *out, const float *in, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    out[y * width + x] = in[y * width + x];
}
