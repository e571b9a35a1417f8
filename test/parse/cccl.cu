// REQUIRES: toolkit
// RUN: cudalaunch-lint --fail-on=never %s | FileCheck %s
// CHECK: warning: block of 100 threads
// CHECK: 1 of 1 launch analysed
// CHECK-NOT: Worked around
#include <cub/block/block_reduce.cuh>
#include <thrust/device_ptr.h>

__global__ void total(float *a) {
  using Reduce = cub::BlockReduce<float, 100>;
  __shared__ Reduce::TempStorage scratch;
  a[blockIdx.x] = Reduce(scratch).Sum(a[threadIdx.x]);
}

void run(thrust::device_ptr<float> a) { total<<<8, 100>>>(thrust::raw_pointer_cast(a)); }
