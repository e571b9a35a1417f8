// The padding is given in the array's elements, though a lane moves four of them.
// RUN: %lint --select=bank-conflict %s | FileCheck %s

__global__ void k(float4 *out) {
  __shared__ __align__(16) float tile[32][128];
  // CHECK: lanes are 128 elements apart, so pad each row to 132
  out[threadIdx.x] = *reinterpret_cast<float4 *>(&tile[threadIdx.x][0]);
}
void run(float4 *out) { k<<<4096, 32>>>(out); }
