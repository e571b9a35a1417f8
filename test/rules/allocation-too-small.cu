// RUN: %expect --no-errors --select=allocation-too-small,missing-bounds-check %s
// RUN: %lint --select=allocation-too-small --diff --unsafe-fixes %s | grep "^+ " | FileCheck %s
#include <vector>
#define I (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void counted(float *a, int n) { if (I < n) a[I] = 0; } // expect: allocation-too-small
__global__ void wider(double *a, int n) { for (int i = I; i < n; i += gridDim.x * blockDim.x) a[i] = 0; } // expect: allocation-too-small
__global__ void unguarded(float *a) { a[I] = 0; } // expect: allocation-too-small
__global__ void offsets(int *a, int n) { if (I < n) a[I] = 0; } // expect: allocation-too-small
__global__ void matrix(float *a, int rows, int columns) { if (I < columns) a[blockIdx.y * columns + I] = 0; } // expect: allocation-too-small

__global__ void spare(float *a) { a[I] = 0; } // expect: missing-bounds-check
__global__ void inclusive(float *a, int n) { if (I <= n) a[I] = 0; } // expect: missing-bounds-check
__global__ void unrelated(float *a) { a[I] = 0; } // silent

void run(int n, const std::vector<float> &values) {
  float *a, *c, *e, *f, *g, *h;
  double *b;
  int *d;
  // CHECK: cudaMalloc(&a, (n + 4) * sizeof(float));
  cudaMalloc(&a, n + 4);
  counted<<<(n + 259) / 256, 256>>>(a, n + 4);
  // CHECK: cudaMalloc(&b, 5000 * sizeof(double));
  cudaMalloc(&b, 5000 * sizeof(float));
  wider<<<8, 256>>>(b, 5000);
  // CHECK: cudaMalloc(&c, 4096 * sizeof(float));
  cudaMalloc(&c, 4096);
  unguarded<<<16, 256>>>(c);
  cudaMalloc(&d, 1000 * sizeof(int));
  offsets<<<4, 256>>>(d, 1001);
  cudaMalloc(&e, 300 * 300 * sizeof(float));
  matrix<<<dim3(2, 400), 256>>>(e, 400, 300);
  cudaMalloc(&f, 1000 * sizeof(float));
  spare<<<4, 256>>>(f);
  cudaMalloc(&g, 1000 * sizeof(float));
  inclusive<<<4, 256>>>(g, 1000);
  cudaMalloc(&h, values.size() * sizeof(float));
  unrelated<<<64, 256>>>(h);
}
