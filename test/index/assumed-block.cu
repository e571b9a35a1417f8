// A block that has to be assumed keeps to the kernel's bounds.
// RUN: %lint --notes %s | FileCheck %s

// CHECK: assuming a block of 64
__global__ void __launch_bounds__(64) sparse(float *a) { a[threadIdx.x * 32] = 1; }
