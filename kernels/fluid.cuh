// The step that the fluid_* programs launch: it mixes heat up and down each column of water.
#pragma once

#include "demo.cuh"

constexpr int kColumns = 1 << 18, kLayers = 72, kSweeps = 32;

// The whole column lives in registers, and each layer waits for the one before it.
__host__ __device__ inline void mix(const float *in, int column, double (&heat)[kLayers]) {
#pragma unroll
  for (int layer = 0; layer < kLayers; ++layer)
    heat[layer] = in[layer * kColumns + column];
#pragma unroll 1
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
#pragma unroll
    for (int layer = 1; layer < kLayers; ++layer)
      heat[layer] += 0.01 * heat[layer - 1];
#pragma unroll
    for (int layer = kLayers - 2; layer >= 0; --layer)
      heat[layer] -= 0.01 * heat[layer + 1];
  }
}

__global__ void fluidStep(float *out, const float *in) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= kColumns)
    return;
  double heat[kLayers];
  mix(in, column, heat);
#pragma unroll
  for (int layer = 0; layer < kLayers; ++layer)
    out[layer * kColumns + column] = heat[layer];
}

inline int checkFluid(const float *out, const std::vector<float> &before) {
  const auto expected = [&](size_t i) {
    double heat[kLayers];
    mix(before.data(), i % kColumns, heat);
    return float(heat[i / kColumns]);
  };
  return check(out, before.size(), expected, 9973);
}
