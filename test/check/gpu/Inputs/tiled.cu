// The kernel is in a header, and reads a constant that only the running program knows.
#include <tile.cuh>

#include <cstdio>

int main() {
  const int blocks = 1 << 12;
  const float three = 3;
  float *data;
  int count;
  cudaMallocManaged(&data, blocks * 1024 * sizeof(float));
  for (int i = 0; i < blocks * 1024; ++i)
    data[i] = i % 1024;
  cudaMemcpyToSymbol(scale, &three, sizeof three);
  flip<<<blocks, dim3(32, 32)>>>(data); // site: tiled
  cudaMemcpyFromSymbol(&count, launches, sizeof count);
  puts(count == 1 && data[1] == 3 * 32 ? "result: right" : "result: wrong");
}
