// Each limit of invalid-launch, at its boundary and one past it. The linter must call an error
// just those launches that the GPU refuses.
// REQUIRES: gpu
// RUN: nvcc -arch=native %s -o %t && %t > %t.refused
// RUN: cudalaunch-lint --ptxas --select=invalid-launch --fail-on=never --gpu=$(head -1 %t.refused) %s \
// RUN:   | sed -n 's/.*cu:\([0-9]*\):[0-9]*: error: .*/\1/p' > %t.errors
// RUN: tail -n +2 %t.refused | diff - %t.errors

#include <cstdio>

#define TRY(...)                                                                                   \
  __VA_ARGS__;                                                                                     \
  if (cudaGetLastError() != cudaSuccess)                                                           \
  printf("%d\n", __LINE__)

__global__ void nothing() {}
__global__ void roomy() {}
__global__ void roomiest() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void mixed(float *a) {
  __shared__ float own[1024];
  own[threadIdx.x] = a[0];
  __syncthreads();
  a[1] = own[threadIdx.x ^ 1];
}
__global__ void __maxnreg__(72) hungry(double *a, int rounds) {
  double m[48];
  for (int k = 0; k < 48; ++k) m[k] = a[k];
  for (int round = 0; round < rounds; ++round)
    for (int k = 0; k < 48; ++k) m[k] += m[(k + 7) % 48];
  for (int k = 0; k < 48; ++k) a[k] = m[k];
}

int main() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  printf("sm_%d%d\n", device.major, device.minor);
  double *a;
  cudaMalloc(&a, 4096);
  cudaFuncSetAttribute(roomy, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  cudaFuncSetAttribute(roomiest, cudaFuncAttributeMaxDynamicSharedMemorySize, device.sharedMemPerBlockOptin);
  TRY(nothing<<<1, 1024>>>());
  TRY(nothing<<<1, 1025>>>());
  TRY(nothing<<<1, dim3(1, 1024)>>>());
  TRY(nothing<<<1, dim3(1, 1025)>>>());
  TRY(nothing<<<1, dim3(1, 1, 64)>>>());
  TRY(nothing<<<1, dim3(1, 1, 65)>>>());
  TRY(nothing<<<1, dim3(32, 32)>>>());
  TRY(nothing<<<1, dim3(25, 41)>>>());
  TRY(nothing<<<1, 1>>>());
  TRY(nothing<<<1, 0>>>());
  TRY(nothing<<<1, dim3(1, 1, 0)>>>());
  TRY(nothing<<<0, 1>>>());
  TRY(nothing<<<dim3(1, 0), 1>>>());
  TRY(nothing<<<2147483647, 1>>>());
  TRY(nothing<<<2147483648u, 1>>>());
  TRY(nothing<<<dim3(1, 65535), 1>>>());
  TRY(nothing<<<dim3(1, 65536), 1>>>());
  TRY(nothing<<<dim3(1, 1, 65535), 1>>>());
  TRY(nothing<<<dim3(1, 1, 65536), 1>>>());
  TRY(bounded<<<1, 128>>>());
  TRY(bounded<<<1, 129>>>());
  TRY(hungry<<<1, 896>>>(a, 1));
  TRY(hungry<<<1, 897>>>(a, 1));
  TRY(nothing<<<1, 32, 49152>>>());
  TRY(nothing<<<1, 32, 49153>>>());
  TRY(mixed<<<1, 32, 45056>>>((float *)a));
  TRY(mixed<<<1, 32, 45057>>>((float *)a));
  TRY(roomy<<<1, 32, 60000>>>());
  TRY(roomy<<<1, 32, 60001>>>());
  TRY(roomiest<<<1, 32, 232448>>>());
  TRY(roomiest<<<1, 32, 232449>>>());
  return cudaDeviceSynchronize();
}
