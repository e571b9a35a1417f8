// Instances differ by the instance of a function that they are given.
// RUN: %lint --format=json %s | FileCheck %s

template <int Step> __device__ void put(float *a) { a[Step * threadIdx.x] = 0; }
template <void (*Put)(float *)> __global__ void apply(float *a) { Put(a); }

void run(float *a) {
  // CHECK: "sectors_per_request": 4
  apply<put<1>><<<1024, 256>>>(a);
  // CHECK: "sectors_per_request": 32
  apply<put<8>><<<1024, 256>>>(a);
}
