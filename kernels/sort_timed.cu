// The clock is read once the GPU is done, so the time grows as the work does.
#include "sort.cuh"

double sortColumns(float *table, int length) {
  const auto start = std::chrono::steady_clock::now();
  for (int pass = 0; pass < length; ++pass)
    exchange<<<dim3(kColumns / 256, (length + 1) / 2), 256>>>(table, length, pass % 2);
  require(cudaDeviceSynchronize());
  const auto stop = std::chrono::steady_clock::now();
  return std::chrono::duration<double, std::milli>(stop - start).count();
}

int main() { return sortTables(sortColumns); }
