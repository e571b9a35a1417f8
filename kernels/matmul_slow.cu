// A matrix product in which threadIdx.x picks the row, so the lanes read down a column.
#include "demo.cuh"

__global__ void multiply(float *c, const float *a, const float *b, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || column >= n)
    return;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

int main() {
  const int n = 1024;
  const std::vector<float> left = pattern(n * n, 1), right = pattern(n * n, 2);
  float *a = upload(left), *b = upload(right), *c = output(n * n);

  const dim3 block(32, 32);
  const dim3 grid((n + block.x - 1) / block.x, (n + block.y - 1) / block.y);
  timeLaunch([&] { multiply<<<grid, block>>>(c, a, b, n); });
  const auto product = [&](size_t i) {
    float sum = 0;
    for (int k = 0; k < n; ++k)
      sum += left[i / n * n + k] * right[k * n + i % n];
    return sum;
  };
  return check(c, n * n, product, 97);
}
