// RUN: %expect --ignore=dimension-mismatch --no-errors --ignore=small-block %s
// RUN: %lint %s | FileCheck %s

__global__ void k(float *a, int w) {
  a[(blockIdx.y * blockDim.y + threadIdx.y) * w + blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

void run(float *a, int n) {
  // CHECK: :[[#@LINE+1]]:4: warning: block of 100 threads leaves 28 lanes of its last warp idle, 22% of all; use a multiple of 32, such as 512
  k<<<n, 100>>>(a, n);          // expect: partial-warp
  k<<<n, 1000>>>(a, n);         // expect: partial-warp
  k<<<n, dim3(10, 10)>>>(a, n); // expect: partial-warp
  k<<<1, 100>>>(a, n);          // expect: partial-warp note
  k<<<n, 160>>>(a, n);          // silent
  k<<<n, dim3(48, 4)>>>(a, n);  // silent
}

// One block for each shape of the data: a few idle lanes are the price of that.
template <int Channels> __global__ void scale(float *a) { a[blockIdx.x * Channels + threadIdx.x] *= 2; }
template <int Channels> void launch(float *a, int n) {
  scale<Channels><<<n, Channels>>>(a); // expect: partial-warp note
}
void byChannels(float *a, int n, int kind) { kind == 0 ? launch<120>(a, n) : launch<140>(a, n); }
