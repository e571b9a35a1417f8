// The odd-even sort that the sort_* programs time: one launch for each pass.
#pragma once

#include "demo.cuh"

#include <chrono>

constexpr int kColumns = 16384;

// Sorts each column of a table, so that a pass takes longer than its launch.
__global__ void exchange(float *table, int length, int first) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = first + 2 * blockIdx.y;
  if (row + 1 >= length)
    return;
  float &upper = table[row * kColumns + column], &lower = table[(row + 1) * kColumns + column];
  const float a = upper, b = lower;
  upper = fminf(a, b);
  lower = fmaxf(a, b);
}

// Calls `sort(table, length)` for ever longer columns, and prints the milliseconds that it returns.
template <class Sort> int sortTables(Sort sort) {
  int status = 0;
  for (int length = 250; length <= 2000 && status == 0; length *= 2) {
    const std::vector<float> values = pattern(length * kColumns);
    float *table = upload(values);
    printf("%4d passes: %.1f ms\n", length, sort(table, length));
    require(cudaGetLastError());
    const auto sorted = [&](size_t i) {
      std::vector<float> column(length);
      for (int row = 0; row < length; ++row)
        column[row] = values[row * kColumns + i % kColumns];
      std::sort(column.begin(), column.end());
      return column[i / kColumns];
    };
    status = check(table, values.size(), sorted, 99991);
    require(cudaFree(table));
  }
  return status;
}
