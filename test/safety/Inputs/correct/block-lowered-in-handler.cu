// The handler picks the block that is launched.
#include <string>

__global__ void clear(float *a) { a[threadIdx.x] = 0; }

void run(float *a) {
  int threads = 4096;
  try {
    (void)std::stoi("large");
  } catch (...) {
    threads = 256;
  }
  clear<<<1, threads>>>(a);
}
