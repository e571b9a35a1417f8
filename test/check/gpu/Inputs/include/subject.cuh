// What the test programs share.
#pragma once

#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <vector>

#define OK(call)                                                                                   \
  if (const int status = (call))                                                                   \
  printf("line %d: CUDA error %d\n", __LINE__, status), exit(9)

constexpr int n = 1 << 22, block = 8, grid = n / block;
constexpr size_t bytes = n * sizeof(float);

inline __device__ int self() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class T = float> T *zeros() {
  T *data = nullptr;
  OK(cudaMalloc(&data, n * sizeof(T)));
  OK(cudaMemset(data, 0, n * sizeof(T)));
  OK(cudaDeviceSynchronize());
  return data;
}

template <class T> void expect(const T *data, double wanted, int count = n) {
  std::vector<T> values(count);
  OK(cudaGetLastError());
  OK(cudaDeviceSynchronize());
  OK(cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDefault));
  for (const T value : values)
    if (value != wanted)
      printf("result: %g, not %g\n", double(value), wanted), exit(1);
}

/// Runs the situation that the first argument names.
inline void play(const std::map<std::string, std::function<void()>> &situations, char **argv) {
  situations.at(argv[1])();
  puts("result: right");
}
