// The arithmetic-bound kernel that the partial_warp_* programs launch.
#pragma once

#include "demo.cuh"

__host__ __device__ inline float settle(float x) {
  float y = 0.1f;
  for (int step = 0; step < 500; ++step) {
    const float next = x * 0.5f - y * y;
    y = x * y * 0.3f + 0.1f;
    x = next;
  }
  return x + y;
}

__global__ void orbit(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] + settle(in[i]);
}
