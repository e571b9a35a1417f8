// Two ways to sum over a block of whole warps. Every thread gets the sum.
#pragma once

// Needs a float of dynamic shared memory for each thread, and a block that is a power of two.
__device__ inline float sumByHalving(float value) {
  extern __shared__ float parts[];
  parts[threadIdx.x] = value;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      parts[threadIdx.x] += parts[threadIdx.x + half];
    __syncthreads();
  }
  return parts[0];
}

__device__ inline float sumOverWarp(float value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(0xffffffff, value, distance);
  return value;
}

__device__ inline float sumByShuffles(float value) {
  __shared__ float warpSums[32];
  const int lane = threadIdx.x % 32;
  value = sumOverWarp(value);
  if (lane == 0)
    warpSums[threadIdx.x / 32] = value;
  __syncthreads();
  return sumOverWarp(lane < blockDim.x / 32 ? warpSums[lane] : 0.0f);
}
