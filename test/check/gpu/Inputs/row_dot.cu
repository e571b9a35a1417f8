// Each thread walks its own row. The program prints a checksum that depends on each value's place.
#include <cstdio>
#include <vector>

__global__ void rowDot(float *y, const float *a, const float *x, int rows, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int k = 0; k < columns; ++k)
    sum += a[row * columns + k] * x[k];
  y[row] = sum;
}

int main() {
  const int rows = 4099, columns = 4093;
  std::vector<float> host(rows * columns);
  unsigned seed = 1;
  for (float &value : host)
    value = ((seed = seed * 1664525u + 1013904223u) >> 8) * 0x1p-24f;
  float *a, *x, *y;
  cudaMalloc(&a, rows * columns * sizeof(float));
  cudaMalloc(&x, columns * sizeof(float));
  cudaMalloc(&y, rows * sizeof(float));
  cudaMemcpy(a, host.data(), rows * columns * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(x, host.data(), columns * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemset(y, 0, rows * sizeof(float));
  rowDot<<<(rows + 255) / 256, 256>>>(y, a, x, rows, columns);
  if (cudaGetLastError() || cudaMemcpy(host.data(), y, rows * sizeof(float), cudaMemcpyDefault))
    return 1;
  double checksum = 0;
  for (int row = 0; row < rows; ++row)
    checksum += host[row] * double(1 + row % 97);
  printf("%.12g\n", checksum);
}
