// RUN: %expect --no-errors --gpu=h100 --select=small-grid %s
// RUN: %lint --gpu=h100 --select=small-grid %s | FileCheck %s
// RUN: %lint --select=small-grid %s | grep '^0 warnings'

#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void iterate(float *a, int steps) {
  float x = a[I];
  for (int step = 0; step < steps; ++step) x = x * x + 0.25f;
  a[I] = x;
}
__global__ void striding(float *a, int n) {
  for (int i = I; i < n; i += gridDim.x * blockDim.x) a[i] *= 2;
}

void run(float *a, int steps) {
  // CHECK: :[[#@LINE+1]]:10: warning: 132 blocks of 1 warp keep at most 132 of the 528 schedulers
  iterate<<<132, 32>>>(a, 100000);   // expect: small-grid
  // CHECK: :[[#@LINE+1]]:10: warning: 133 blocks leave a last wave of only 1
  iterate<<<133, 1024>>>(a, 100000); // expect: small-grid
  iterate<<<132, 1024>>>(a, 100000); // silent
  iterate<<<9999, 256>>>(a, 100000); // silent
  iterate<<<132, 32>>>(a, 10);       // silent
  iterate<<<16, 256>>>(a, steps);    // expect: small-grid note
  // CHECK: :[[#@LINE+1]]:14: note: grid 1056 is predicted to be {{.*}} faster on h100; --fix applies it
  striding<<<8, 256>>>(a, 1 << 26);  // expect: small-grid
}
