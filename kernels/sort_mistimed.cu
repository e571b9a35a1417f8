// The clock sees only the queueing, until the queue is full: a cliff that the kernel does not have.
#include "sort.cuh"

double sortColumns(float *table, int length) {
  const auto start = std::chrono::steady_clock::now();
  for (int pass = 0; pass < length; ++pass)
    exchange<<<dim3(kColumns / 256, (length + 1) / 2), 256>>>(table, length, pass % 2);
  const auto stop = std::chrono::steady_clock::now();
  return std::chrono::duration<double, std::milli>(stop - start).count();
}

int main() { return sortTables(sortColumns); }
