// Launches and accesses that waste the GPU.
#include <cuda_runtime.h>

struct Body {
  float x, y, z, mass, vx, vy, vz, charge;
};

__global__ void twice(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] *= 2;
}

__global__ void weigh(Body *bodies, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    bodies[i].mass *= 2;
}

__global__ void clear(float *image, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n)
    image[row * n + column] = 0;
}

__global__ void tally(int *out, const unsigned char *in, int n) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int counts[256] = {};
  for (int i = 0; i < n; ++i)
    ++counts[in[i]];
  out[thread] = counts[in[thread]];
}

__global__ void iterate(float *a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    a[i] = a[i] * a[i] + 1;
}

__global__ void stage(float *a) {
  __shared__ float buffer[12000];
  buffer[threadIdx.x] = a[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  a[blockIdx.x * 64 + threadIdx.x] = buffer[63 - threadIdx.x];
}

cudaError_t slow(float *a, Body *bodies, int *counts, const unsigned char *bytes) {
  const int n = 1 << 24;
  twice<<<(n + 15) / 16, 16>>>(a, n);
  twice<<<(n + 99) / 100, 100>>>(a, n); // A comment is no part of a baseline's entry.
  weigh<<<(n + 255) / 256, 256>>>(bodies, n);
  clear<<<dim3(4096 / 32, 4096 / 8), dim3(32, 8)>>>(a, 4096);
  tally<<<4096, 256>>>(counts, bytes, 1024);
  iterate<<<4, 256>>>(a, n);
  stage<<<65536, 64>>>(a);
  return cudaGetLastError();
}
