// A transpose through a shared tile. A column of the tile lies in a single bank.
#include "demo.cuh"

constexpr int kTile = 32, kRows = 8;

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
  const int n = 8192;
  const std::vector<float> matrix = pattern(n * n);
  float *in = upload(matrix), *out = output(n * n);

  timeLaunch([&] { transpose<<<dim3(n / kTile, n / kTile), dim3(kTile, kRows)>>>(out, in, n); });
  return check(out, n * n, [&](size_t i) { return matrix[i % n * n + i / n]; }, 7);
}
