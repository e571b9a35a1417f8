#pragma once

#ifndef BIAS
#define BIAS 0
#endif

__constant__ float scale;
__device__ int launches;

__global__ void flip(float *data) {
  __shared__ float tile[32][32];
  const int i = blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = data[i];
  __syncthreads();
  data[i] = scale * tile[threadIdx.x][threadIdx.y] + BIAS;
  if (i == 0)
    ++launches;
}
