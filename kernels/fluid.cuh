// The step that the fluid_* programs launch: two fluids on a lattice with 27 directions each.
#pragma once

#include "demo.cuh"

constexpr int kCells = 1 << 20, kDirections = 27, kValues = 2 * kDirections;

// Relaxes a cell towards its equilibrium. All its values are alive at once, in registers.
__host__ __device__ inline void collide(const float *in, int cell, double (&f)[kValues]) {
#pragma unroll
  for (int k = 0; k < kValues; ++k)
    f[k] = in[k * kCells + cell];
#pragma unroll 1
  for (int round = 0; round < 2; ++round) {
    double density = 1, flow = 0;
#pragma unroll
    for (int k = 0; k < kValues; ++k) {
      density += f[k];
      flow += (k % 3 - 1) * f[k];
    }
    const double speed = flow / density;
#pragma unroll
    for (int k = 0; k < kValues; ++k)
      f[k] += 0.6 * (density / kValues * (1 + 3 * (k % 3 - 1) * speed) - f[k]);
  }
}

__global__ void fluidStep(float *out, const float *in) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell >= kCells)
    return;
  double f[kValues];
  collide(in, cell, f);
#pragma unroll
  for (int k = 0; k < kValues; ++k)
    out[k * kCells + cell] = f[k];
}

inline int checkFluid(const float *out, const std::vector<float> &before) {
  const auto expected = [&](size_t i) {
    double f[kValues];
    collide(before.data(), i % kCells, f);
    return float(f[i / kCells]);
  };
  return check(out, before.size(), expected, 9973);
}
