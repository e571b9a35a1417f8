// RUN: %expect --no-errors --select=invalid-launch %s
// RUN: %lint --select=invalid-launch --notes %s | FileCheck %s

#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void fill(float *a, int n) { int i = I; if (i < n) a[i] = 1; }
__global__ void image(float *a, int w, int h) {
  int x = I, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) a[y * w + x] = 1;
}

__global__ void __launch_bounds__(128) bounded(float *a) { a[I] = 1; }
__global__ void staged(float *a) { extern __shared__ float s[]; s[threadIdx.x] = 1; a[I] = s[0]; }
__global__ void mixed(float *a) {
  __shared__ float own[1024];
  extern __shared__ float s[];
  own[threadIdx.x] = s[threadIdx.x];
  a[I] = own[0];
}
__global__ void roomy(float *a) { extern __shared__ float s[]; a[I] = s[0]; }

void limits(float *a) {
  fill<<<1, 1024>>>(a, 1);                  // silent
  fill<<<1, 1025>>>(a, 1);                  // expect: invalid-launch
  fill<<<1, dim3(32, 33)>>>(a, 1);          // expect: invalid-launch
  fill<<<1, dim3(1, 1, 64)>>>(a, 1);        // silent
  fill<<<1, dim3(1, 1, 65)>>>(a, 1);        // expect: invalid-launch
  fill<<<2147483647, 32>>>(a, 1);           // silent
  fill<<<2147483648u, 32>>>(a, 1);          // expect: invalid-launch
  fill<<<dim3(1, 65535, 65535), 32>>>(a, 1); // silent
  fill<<<dim3(1, 65536), 32>>>(a, 1);       // expect: invalid-launch
  fill<<<dim3(1, 1, 65536), 32>>>(a, 1);    // expect: invalid-launch
  fill<<<100 / 256, 256>>>(a, 100);         // expect: invalid-launch
  fill<<<1, dim3(32, 8, 0)>>>(a, 1);        // expect: invalid-launch
  bounded<<<1, 128>>>(a);                   // silent
  bounded<<<1, 129>>>(a);                   // expect: invalid-launch
  staged<<<1, 32, 49152>>>(a);              // silent
  staged<<<1, 32, 49153>>>(a);              // expect: invalid-launch
  mixed<<<1, 32, 45056>>>(a);               // silent
  mixed<<<1, 32, 45057>>>(a);               // expect: invalid-launch
}

void optedIn(float *a) {
  cudaFuncSetAttribute(roomy, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000);
  roomy<<<1, 32, 100000>>>(a); // silent
  roomy<<<1, 32, 100001>>>(a); // expect: invalid-launch
  // CHECK: :[[#@LINE+1]]:8: error: {{.*}} over the 232448 that a block can have on h100
  roomy<<<1, 32, 232449>>>(a); // expect: invalid-launch
}

#define LAUNCH(kernel, threads, ...) kernel<<<1, threads>>>(__VA_ARGS__)
template <int N> void wide(float *a) { fill<<<1, N>>>(a, N); } // expect: invalid-launch
static int squared(int side) { return side * side; }
void spellings(float *a) {
  LAUNCH(fill, 2048, a, 2048); // expect: invalid-launch
  wide<512>(a);
  wide<4096>(a);
  fill<<<1, squared(33)>>>(a, 1); // expect: invalid-launch
}

// CHECK: :[[#@LINE+1]]:42: note: with n = 2000, the launch is refused: block.x is 2000
void perElement(float *a, int n) { fill  <<<1, n>>>(a, n); } // expect: invalid-launch note
void maybeEmpty(float *a, int n) { fill<<<(n + 255) / 256, 256>>>(a, n); } // expect: invalid-launch note
void ruledOut(float *a, int n) {
  if (n < 1 || n > 1024) return;
  fill<<<1, n>>>(a, n); // silent
}
void clamped(float *a, int n) { if (n > 0) fill<<<1, min(n, 1024)>>>(a, n); } // silent
void askedDevice(float *a, int n) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  if (n > 0 && n <= device.maxThreadsPerBlock) fill<<<1, n>>>(a, n); // silent
}
void neverTaken(float *a) {
  const int n = 4096;
  if (n <= 1024) fill<<<1, n>>>(a, n); // silent
}
void contradiction(float *a, int n) {
  const int rows = n > 100 ? 70000 : 7;
  if (n < 50) fill<<<dim3(1, rows), 32>>>(a, 1); // silent
}
