// RUN: %expect --no-errors --select=grid-too-small %s
// RUN: %lint --select=grid-too-small --notes %s | FileCheck %s
// RUN: %lint --select=grid-too-small --diff --unsafe-fixes %s | grep "^+ " | FileCheck --check-prefix=FIX %s
// RUN: %lint --select=grid-too-small --diff %s | count 0
#include <cassert>
#include <cmath>

#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void fill(float *a, int n) { int i = I; if (i < n) a[i] = 1; }
__global__ void image(float *a, int w, int h) {
  int x = I, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) a[y * w + x] = 1;
}

__global__ void striding(float *a, int n) { for (int i = I; i < n; i += gridDim.x * blockDim.x) a[i] = 1; }
__global__ void hardCoded(float *a, int n) { int i = blockIdx.x * 256 + threadIdx.x; if (i < n) a[i] = 1; }
__global__ void fromOffset(float *a, int first, int n) { int i = first + I; if (i < n) a[i] = 1; }
__global__ void pairs(float *a, int n) { int i = 2 * I; if (i < n) { a[i] = 1; a[i + 1] = 1; } }
#define BLOCKS(n) ((n) / 256)
static int blocksFor(int n) { return n >> 8; }
template <int T> void viaTemplate(float *a, int n) { fill<<<n / T, T>>>(a, n); } // expect: grid-too-small
template void viaTemplate<128>(float *, int);

void floors(float *a, int n) {
  // CHECK: :[[#@LINE+2]]:7: warning: with n = 1000, the kernel's x index runs to 768 of 1000, so the last 232 get no thread
  // FIX: fill<<<(n + 256 - 1) / 256, 256>>>
  fill<<<n / 256, 256>>>(a, n);            // expect: grid-too-small
  fill<<<BLOCKS(n), 256>>>(a, n);          // expect: grid-too-small
  fill<<<blocksFor(n), 256>>>(a, n);       // expect: grid-too-small
  fill<<<1000 / 256, 256>>>(a, 1000);      // expect: grid-too-small
  // CHECK: :[[#@LINE+2]]:7: warning: {{.*}} cut off before ceil sees it
  // FIX: fill<<<((n + 1) + 64 - 1) / 64, 64>>>
  fill<<<ceil((n + 1) / 64), 64>>>(a, n + 1); // expect: grid-too-small
  pairs<<<n / 512, 256>>>(a, n);           // expect: grid-too-small
  fill<<<round(n / 128.0), 128>>>(a, n);   // expect: grid-too-small
  fill<<<int(n / 128.0f), 128>>>(a, n);    // expect: grid-too-small
  fill<<<n / 128.0 + 0.5, 128>>>(a, n);    // expect: grid-too-small
  fill<<<(n + 1) / 128, 128>>>(a, n);      // expect: grid-too-small
  fill<<<(n - 1) / 128, 128>>>(a, n);      // expect: grid-too-small
}

void others(float *a, int n, int w, int h) {
  fill<<<(n + 255) / 256, 128>>>(a, n);      // expect: grid-too-small
  hardCoded<<<(n + 127) / 128, 128>>>(a, n); // expect: grid-too-small
  fill<<<1, 256>>>(a, 1 << 20);              // expect: grid-too-small
  fill<<<1, 256>>>(a, n);                    // expect: grid-too-small note
  fill<<<min((n + 255) / 256, 65535), 256>>>(a, n); // expect: grid-too-small note
  // CHECK: :[[#@LINE+1]]:8: warning: {{.*}} look swapped
  image<<<dim3((h + 15) / 16, (w + 15) / 16), dim3(16, 16)>>>(a, w, h); // expect: grid-too-small
  // CHECK: :[[#@LINE+1]]:8: warning: {{.*}} look swapped
  image<<<dim3(30, 40), dim3(16, 16)>>>(a, 640, 480); // expect: grid-too-small
}

void right(float *a, int n, int blocks) {
  fill<<<(n + 255) / 256, 256>>>(a, n);              // silent
  fill<<<n / 256 + 1, 256>>>(a, n);                  // silent
  fill<<<(n - 1) / 256 + 1, 256>>>(a, n);            // silent
  fill<<<ceil(n / 256.0), 256>>>(a, n);              // silent
  fill<<<n / 256.0 + 0.999, 256>>>(a, n);            // silent
  fill<<<1024 / 256, 256>>>(a, 1024);                // silent
  fill<<<blocks * 256 / 256, 256>>>(a, blocks * 256); // silent
  fill<<<blocks, 256>>>(a, n);                       // silent
  fill<<<1, 1>>>(a, n);                              // silent
  pairs<<<(n + 511) / 512, 256>>>(a, n);             // silent
  striding<<<min(n / 256, 1024), 256>>>(a, n);       // silent
}
void remainder(float *a, int n) {
  int blocks = n / 256;
  if (n % 256) ++blocks;
  fill<<<blocks, 256>>>(a, n); // silent
}
void knownMultiple(float *a, int n) {
  assert(n % 256 == 0);
  fill<<<n / 256, 256>>>(a, n); // silent
}
void withTail(float *a, int n) {
  fill<<<n / 256, 256>>>(a, n); // silent
  if (n % 256) fill<<<1, 256>>>(a + n / 256 * 256, n % 256); // silent
}
void inChunks(float *a, int n) {
  for (int first = 0; first < n; first += 1 << 16)
    fromOffset<<<256, 256>>>(a, first, n); // silent
}
