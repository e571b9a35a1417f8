// What the example programs share: buffers, a timer, and the check of a result.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void require(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    exit(2);
  }
}

// Varied values in [0, 1), the same on every run.
inline std::vector<float> pattern(size_t count, unsigned seed = 1) {
  std::vector<float> values(count);
  for (float &value : values) {
    seed = seed * 1664525u + 1013904223u;
    value = (seed >> 24) / 256.0f;
  }
  return values;
}

inline float *upload(const std::vector<float> &values) {
  float *device = nullptr;
  require(cudaMalloc(&device, values.size() * sizeof(float)));
  require(cudaMemcpy(device, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice));
  return device;
}

// Poisoned, so that an element which no thread writes fails the check.
inline float *output(size_t count) { return upload(std::vector<float>(count, NAN)); }

// Prints the median time of nine launches, after one to warm up.
template <class Launch> void timeLaunch(Launch launch) {
  cudaEvent_t start, stop;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&stop));
  float milliseconds[10];
  for (float &time : milliseconds) {
    require(cudaEventRecord(start));
    launch();
    require(cudaGetLastError());
    require(cudaEventRecord(stop));
    require(cudaEventSynchronize(stop));
    require(cudaEventElapsedTime(&time, start, stop));
  }
  std::sort(milliseconds + 1, milliseconds + 10);
  printf("time: %.1f us\n", milliseconds[5] * 1000);
}

// Compares every `step`th element with `expected(index)`, prints a checksum of all, and returns the
// program's exit status.
template <class Expected>
int check(const float *device, size_t count, Expected expected, size_t step = 1) {
  std::vector<float> values(count);
  require(cudaMemcpy(values.data(), device, count * sizeof(float), cudaMemcpyDeviceToHost));
  double checksum = 0;
  for (size_t i = 0; i < count; ++i) {
    checksum += values[i] * double(i % 251 + 1);
    const float wanted = i % step == 0 ? expected(i) : values[i];
    if (!(std::fabs(values[i] - wanted) <= 1e-4f * (1 + std::fabs(wanted)))) {
      printf("result: element %zu is %g, not %g\n", i, values[i], wanted);
      return 1;
    }
  }
  printf("result: right, checksum %.17g\n", checksum);
  return 0;
}
