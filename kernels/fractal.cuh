// The chaos game that the fractal_* programs launch: it plots Sierpinski's triangle.
#pragma once

#include "demo.cuh"

constexpr int kSide = 1024, kWalks = 132 * 1024, kSteps = 1024, kPlotEvery = 64;

struct Spot {
  unsigned x, y;
};

// Moves half way to a random corner.
__host__ __device__ inline Spot jump(Spot spot, unsigned &seed) {
  seed = seed * 1664525u + 1013904223u;
  const unsigned corner = (seed >> 16) % 3;
  return {(spot.x + (corner == 1 ? kSide : 0)) / 2, (spot.y + (corner == 2 ? kSide : 0)) / 2};
}

__global__ void chaosGame(float *hits) {
  __shared__ unsigned seeds[256];
  for (int walk = blockIdx.x * blockDim.x + threadIdx.x; walk < kWalks;
       walk += gridDim.x * blockDim.x) {
    seeds[threadIdx.x] = walk;
    Spot spot{0, 0};
    for (int step = 1; step <= kSteps; ++step) {
      spot = jump(spot, seeds[threadIdx.x]);
      if (step % kPlotEvery == 0)
        atomicAdd(&hits[spot.y * kSide + spot.x], 1.0f);
    }
  }
}

// Clears the picture, plays once more through `launch`, and plays the same walks on the host.
template <class Launch> int checkFractal(float *hits, Launch launch) {
  require(cudaMemset(hits, 0, sizeof(float) * kSide * kSide));
  launch();
  std::vector<float> wanted(kSide * kSide);
  for (int walk = 0; walk < kWalks; ++walk) {
    unsigned seed = walk;
    Spot spot{0, 0};
    for (int step = 1; step <= kSteps; ++step) {
      spot = jump(spot, seed);
      wanted[spot.y * kSide + spot.x] += step % kPlotEvery == 0;
    }
  }
  return check(hits, wanted.size(), [&](size_t i) { return wanted[i]; });
}
