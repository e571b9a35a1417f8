// A kernel that the device side lacks is taken from the host side, and the others are not.
// RUN: %lint --format=json %s | FileCheck %s

#ifdef __CUDA_ARCH__
#define STEP 8
#else
#define STEP 1
#endif

template <int Offset> __global__ void put(float *a) { a[STEP * threadIdx.x + Offset] = 0; }

void run(float *a) {
  // CHECK: "sectors_per_request": 32
  put<0><<<1024, 256>>>(a);
#ifndef __CUDA_ARCH__
  // CHECK: "sectors_per_request": 4
  put<32><<<1024, 256>>>(a);
#endif
}
