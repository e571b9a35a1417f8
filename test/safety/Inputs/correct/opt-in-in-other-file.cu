// The header lets other files name the kernel, and one of them raises its limit at start-up.
#include "opt-in-in-other-file.cuh"

__global__ void stageRows(float *a) {
  extern __shared__ float staged[];
  a[threadIdx.x] = 0;
}

void run(float *a) { stageRows<<<1, 256, 64 * 1024>>>(a); }
