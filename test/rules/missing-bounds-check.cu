// RUN: %expect --no-errors --select=missing-bounds-check %s
// RUN: %lint --select=missing-bounds-check --notes %s | FileCheck %s

#include <cmath>

#define I int(blockIdx.x * blockDim.x + threadIdx.x)
#define UP(n) (((n) + 255) / 256)
__device__ void put(float *a, int i) { a[i] = 1; } // expect: missing-bounds-check note
__global__ void viaHelper(float *a) { put(a, I); }
template <class T> __global__ void known(T *a) { a[I] = 1; } // expect: missing-bounds-check
__global__ void allocated(float *a) { a[I] = 1; } // expect: missing-bounds-check
__global__ void inclusive(float *a, int n) { if (I <= n) a[I] = 1; } // expect: missing-bounds-check
__global__ void late(float *a, int n) { if (I > n) return; a[I] = 1; } // expect: missing-bounds-check
__global__ void next(float *a, const float *b, int n) { if (I < n) a[I] = b[I + 1]; } // expect: missing-bounds-check note
__global__ void before(float *a, const float *b, int n) { if (I < n) a[I] = b[I - 1]; } // expect: missing-bounds-check note
__global__ void tooLate(float *a, const float *b, int n) {
  const float value = b[I]; // expect: missing-bounds-check note
  if (I < n) a[I] = value;  // silent
}
__global__ void rows(float *a, int w) {
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (I < w) a[y * w + I] = 1; // expect: missing-bounds-check note
}

__global__ void exact(float *a) { a[I] = 1; } // silent
__global__ void padded(float *a) { a[I] = 1; } // silent
__global__ void clamped(float *a, int n) { a[min(I, n - 1)] = 1; } // silent
__global__ void inner(float *a, const float *b, int n) { if (I > 0 && I < n - 1) a[I] = b[I - 1] + b[I + 1]; } // silent
__global__ void offsets(int *a, const int *starts, int n) { if (I < n) a[I] = starts[I + 1] - starts[I]; } // silent
__global__ void fence(int *a, int n) { if (I <= n) a[I] = 0; } // silent

void run(float *a, int *c, int n, int h) {
  viaHelper<<<UP(n), 256>>>(a);
  known<<<UP(1000), 256>>>(a);
  inclusive<<<UP(n), 256>>>(a, n);
  next<<<UP(n), 256>>>(a, a, n);
  before<<<UP(n), 256>>>(a, a, n);
  tooLate<<<UP(n), 256>>>(a, a, n);
  rows<<<dim3(UP(n), (h + 3) / 4), dim3(256, 4)>>>(a, n);
  exact<<<UP(1024), 256>>>(a);
  exact<<<UP(n * 256), 256>>>(a);
  clamped<<<UP(n), 256>>>(a, n);
  inner<<<UP(n), 256>>>(a, a, n);
  offsets<<<UP(n), 256>>>(c, c, n);
  fence<<<UP(n + 1), 256>>>(c, n);
}

void own(int n) {
  float *small, *large, *sized;
  cudaMalloc(&small, 100 * sizeof(float));
  cudaMalloc(&large, 1024 * sizeof(float));
  cudaMalloc(&sized, n * sizeof(float));
  // CHECK: error: this store leaves its allocation: it reaches 512 bytes into an array of 400
  allocated<<<1, 128>>>(small);
  padded<<<UP(1000), 256>>>(large);
  late<<<UP(n), 256>>>(sized, n);
}

__global__ void plusOne(float *a) { a[I] = 1; } // expect: missing-bounds-check
__global__ void ceiling(float *a) { a[I] = 1; } // expect: missing-bounds-check
void constants(float *a) {
  plusOne<<<1000 / 256 + 1, 256>>>(a);
  ceiling<<<ceil(1000 / 256.0), 256>>>(a);
  exact<<<(2048 - 1) / 256 + 1, 256>>>(a);
  exact<<<ceil(4096 / 256.0), 256>>>(a);
}

#define J int(blockIdx.y * blockDim.y + threadIdx.y)
__global__ void corner(float *a, int w, int h) { if (I >= w && J >= h) return; a[J * w + I] = 1; } // expect: missing-bounds-check
__global__ void either(float *a, int w, int h) { if (I < w || J < h) a[J * w + I] = 1; } // expect: missing-bounds-check
__global__ void both(float *a, int w, int h) { if (I >= w || J >= h) return; a[J * w + I] = 1; } // silent
__global__ void tiled(float *a, int w, int h) { if (I < w || J < h) a[J * w + I] = 1; } // silent
void images(float *a, int w, int h) {
  const dim3 grid(UP(w), (h + 1) / 2), block(256, 2);
  corner<<<grid, block>>>(a, w, h);
  either<<<grid, block>>>(a, w, h);
  both<<<grid, block>>>(a, w, h);
  tiled<<<dim3(UP(512), (64 + 1) / 2), block>>>(a, 512, 64);
}
