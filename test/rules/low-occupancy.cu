// RUN: %expect --no-errors --gpu=t4 --select=low-occupancy %s
// RUN: %lint --gpu=t4 %s | FileCheck %s
// RUN: %lint --select=low-occupancy --notes %s | FileCheck --check-prefix=UNNAMED --implicit-check-not=warning: %s
// UNNAMED: note: an SM of h100

#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void fill(float *a, int n) { if (I < n) a[I] = 1; }
template <int WORDS> __global__ void staged(float *a) {
  __shared__ float own[WORDS];
  extern __shared__ float more[];
  own[threadIdx.x] = more[0];
  a[I] = own[0];
}

void run(float *a, int n) {
  // CHECK: :[[#@LINE+1]]:7: warning: an SM of t4 holds only 18 of its 32 warps (56%), limited by the block size
  fill<<<(n + 575) / 576, 576>>>(a, n);    // expect: low-occupancy
  fill<<<(n + 511) / 512, 512>>>(a, n);    // silent
  // CHECK: :[[#@LINE+1]]:15: warning: {{.*}} 4 of its 32 warps {{.*}} limited by 40 KiB of shared memory
  staged<5120><<<n, 128, 20480>>>(a);      // expect: low-occupancy
  staged<5120><<<n, 128, 4>>>(a);          // expect: low-occupancy note
  staged<128><<<n, 128, 4>>>(a);           // silent
  staged<5120><<<40, 128, 20480>>>(a);     // silent
}
