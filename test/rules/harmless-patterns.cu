// Patterns that a rule matches, and that a maintainer would leave as they are.
// RUN: %expect --no-errors --gpu=h100 --select=atomic-contention,partial-warp,serial-loop,invalid-launch,shared-memory-race,column-major-access %s
#include <cstdlib>
#define I (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void oncePerBlock(float *sum, const float *in) {
  if (threadIdx.x == 0) atomicAdd(sum, in[blockIdx.x]); // silent
}

__global__ void reverse(float *a) {
  __shared__ float s[140];
  s[threadIdx.x] = a[I];
  __syncthreads();
  a[I] = s[139 - threadIdx.x];
}

static __global__ void takeTime() {
  double sum = 0;
  for (int i = 0; i < 300000; ++i) sum += tan(0.1) * tan(0.1); // silent
}

// Each warp has a row of its own.
__global__ void rows(float *a) {
  __shared__ float s[2 * 32];
  s[threadIdx.y * 32 + threadIdx.x] = a[threadIdx.x]; // silent
  __syncwarp();
  a[64 + blockIdx.x * 64 + threadIdx.y * 32 + threadIdx.x] = s[threadIdx.y * 32 + 31 - threadIdx.x];
}

__global__ void search(float *best, const float *points, int k) {
  float sum = 0;
  for (int p = 0; p < 1000000; ++p) {
    sum += points[p * 32 + threadIdx.x % 32];
    __syncthreads();
  }
  for (int j = 0; j < k; ++j) best[I * k + j] = sum; // expect: column-major-access note
}

__global__ void image(float *a) { a[blockIdx.y * 256 + threadIdx.x] = 1; }

void run(float *a, float *b, int warpSize, size_t height) {
  oncePerBlock<<<1 << 20, 32>>>(a, b);
  reverse<<<4096, 140>>>(a); // expect: partial-warp note
  takeTime<<<1, 1>>>();
  rows<<<4096, dim3(warpSize, 2)>>>(a);
  search<<<4096, 256>>>(a, b, 64);
  if (height > 4294967295u) abort();
  image<<<dim3(1, height), 256>>>(a);
}
