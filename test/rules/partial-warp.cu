// RUN: %expect --ignore=dimension-mismatch --no-errors --ignore=small-block %s
// RUN: %lint %s | FileCheck %s

__global__ void k(float *a, int w) {
  a[(blockIdx.y * blockDim.y + threadIdx.y) * w + blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

void run(float *a, int n) {
  // CHECK: :[[#@LINE+1]]:4: warning: block of 100 threads leaves 28 lanes of its last warp idle, 22% of all; use a multiple of 32, such as 128
  k<<<n, 100>>>(a, n);          // expect: partial-warp
  k<<<n, 1000>>>(a, n);         // expect: partial-warp
  k<<<n, dim3(10, 10)>>>(a, n); // expect: partial-warp
  k<<<1, 100>>>(a, n);          // expect: partial-warp note
  k<<<n, 160>>>(a, n);          // silent
  k<<<n, dim3(48, 4)>>>(a, n);  // silent
}

// One block for each shape of the data: a few idle lanes are the price of that.
void byChannels(float *a, int n, int channels) {
  k<<<n, channels == 0 ? 120 : channels == 1 ? 140 : 168>>>(a, n); // expect: partial-warp note
}
