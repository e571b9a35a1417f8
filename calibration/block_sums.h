// Two ways to sum over a block of whole warps, which give every thread the sum, and kernels on
// them.
#pragma once

#ifndef BX
#define BX 256
#endif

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

using BlockSum = float(float);

template <BlockSum Sum> __device__ inline void addToTotal(float *out, const float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = Sum(i < n ? a[i] : 0.0f);
  if (threadIdx.x == 0)
    atomicAdd(out, sum);
}

template <BlockSum Sum> __device__ inline void sumRow(float *out, const float *a, int columns) {
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    sum += a[blockIdx.x * columns + i];
  sum = Sum(sum);
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

template <BlockSum Sum>
__device__ inline void normalizeRow(float *out, const float *a, int columns) {
  const float *row = a + blockIdx.x * columns;
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    sum += row[i] * row[i];
  float scale = rsqrtf(Sum(sum) / columns);
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    out[blockIdx.x * columns + i] = row[i] * scale;
}
