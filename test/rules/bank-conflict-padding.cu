// The padding in a message is one that ends the conflict.
// RUN: %lint --select=bank-conflict %s | FileCheck %s

__global__ void columns(float *a) {
  __shared__ float tile[32 * 32];
  // CHECK: 32 elements apart, so pad the array until they are 33 apart
  a[threadIdx.x] = tile[threadIdx.x * 32];
}
__global__ void fourRows(float *a) {
  __shared__ float tile[16 * 128];
  // CHECK: 512 elements apart, so pad the array until they are 520 apart
  a[threadIdx.x] = tile[threadIdx.x % 4 * 512 + threadIdx.x / 4];
}
void run(float *a) {
  columns<<<1024, 32>>>(a);
  fourRows<<<1024, 128>>>(a);
}
