// RUN: %expect --no-errors --select=swapped-launch-arguments %s
// RUN: %lint --select=swapped-launch-arguments --diff --unsafe-fixes %s | grep "^+ " | FileCheck --check-prefix=FIX %s
// RUN: %lint --select=swapped-launch-arguments --diff %s | count 0

#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void fill(float *a, int n) { int i = I; if (i < n) a[i] = 1; }
__global__ void image(float *a, int w, int h) {
  int x = I, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) a[y * w + x] = 1;
}

#define UP(n, d) (((n) + (d) - 1) / (d))
static int cover(int n, int per) { return (n + per - 1) / per; }
template <int T> void viaTemplate(float *a, int n) { fill<<<T, UP(n, T)>>>(a, n); } // expect: swapped-launch-arguments

void run(float *a, int n, int w, int h) {
  // FIX: fill<<<cover(n, 256), 256>>>
  fill<<<256, cover(n, 256)>>>(a, n);       // expect: swapped-launch-arguments
  fill<<<256, cover(10000, 256)>>>(a, 10000); // expect: swapped-launch-arguments note
  fill<<<256, UP(1 << 20, 256)>>>(a, 1 << 20); // expect: swapped-launch-arguments
  viaTemplate<128>(a, n);
  dim3 block(16, 16), grid(UP(w, 16), UP(h, 16));
  // FIX: image<<<grid, block>>>
  image<<<block, grid>>>(a, w, h);          // expect: swapped-launch-arguments
  image<<<grid, block>>>(a, w, h);          // silent
  const int threads = 128, blocks = 1000 / threads;
  fill<<<threads, blocks>>>(a, 1000);       // expect: swapped-launch-arguments note
  fill<<<256, 256>>>(a, 65536);             // silent
  fill<<<UP(1 << 20, 2048), 2048>>>(a, n);  // silent
}

void fixedGrid(float *a) {
  const int blocks = 32, n = 1000;
  fill<<<blocks, cover(n * 3, blocks)>>>(a, n * 3); // expect: swapped-launch-arguments note
}
