// The program that measurements.json was taken from.
#include <cuda_runtime.h>

constexpr int kSide = 4096, kTile = 32, kRows = 8;

__device__ int indexOf(int x, int y, int w) { return y * w + x; }

template <class T> __global__ void copy(T *out, const T *in, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    out[indexOf(x, y, w)] = in[indexOf(x, y, w)] + 1.0f;
}

__global__ void transpose(float *out, const float *in, int n) {
  __shared__ float tile[kTile][kTile];
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  for (int row = threadIdx.y; row < kTile; row += kRows)
    tile[row][threadIdx.x] = in[(top + row) * n + left + threadIdx.x];
  __syncthreads();
  for (int row = threadIdx.y; row < kTile; row += kRows)
    out[(left + row) * n + top + threadIdx.x] = tile[threadIdx.x][row];
}

int main() {
  float *a, *b;
  cudaMalloc(&a, kSide * kSide * sizeof(float));
  cudaMalloc(&b, kSide * kSide * sizeof(float));
  cudaMemset(a, 0, kSide * kSide * sizeof(float));
  const dim3 block(4, 64);
  const dim3 grid((kSide + block.x - 1) / block.x, (kSide + block.y - 1) / block.y);
  copy<<<grid, block>>>(b, a, kSide, kSide);
  transpose<<<dim3(kSide / kTile, kSide / kTile), dim3(kTile, kRows)>>>(a, b, kSide);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
