// RUN: %expect --no-errors --select=index-overflow %s
// RUN: %lint --select=index-overflow --diff --unsafe-fixes %s | grep "^+ " | FileCheck --check-prefix=FIX %s
// RUN: %lint --select=index-overflow --diff %s | count 0

// FIX: long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
__global__ void narrow(float *a, size_t n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x; // expect: index-overflow
  if (i < n) a[i] = 1;
}
__global__ void widenedLate(float *a, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x; // expect: index-overflow
  if (i < n) a[i] = 1;
}
__device__ int index32() { return blockIdx.x * blockDim.x + threadIdx.x; } // expect: index-overflow
template <class Count> __global__ void viaHelper(float *a, Count n) { if (index32() < n) a[index32()] = 1; }
__global__ void striding(float *a, long long n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) // expect: index-overflow
    a[i] = 1;
}
__global__ void plane(char *a, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) a[y * w + x] = 1; // expect: index-overflow
}

__global__ void usual(float *a, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] = 1; } // silent
__global__ void small(float *a, size_t n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] = 1; } // silent
__global__ void wide(float *a, size_t n) { size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; if (i < n) a[i] = 1; } // silent
__global__ void wideStride(float *a, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) a[i] = 1; // silent
}
__global__ void hashed(float *a) { a[(blockIdx.x * 2654435761u + threadIdx.x) % 1024] = 1; } // silent

void run(float *a, char *bytes, size_t n, int few) {
  narrow<<<(n + 255) / 256, 256>>>(a, n);
  widenedLate<<<(n + 255) / 256, 256>>>(a, n);
  viaHelper<<<(n + 255) / 256, 256>>>(a, n);
  striding<<<1024, 256>>>(a, n);
  plane<<<dim3(50000 / 16, 50000 / 16), dim3(16, 16)>>>(bytes, 50000, 50000);
  usual<<<(few + 255) / 256, 256>>>(a, few);
  small<<<(few + 255) / 256, 256>>>(a, few);
  small<<<4096, 256>>>(a, 1 << 20);
  if (n < 1 << 30) small<<<(n + 255) / 256, 256>>>(a, n);
  wide<<<(n + 255) / 256, 256>>>(a, n);
  wideStride<<<1024, 256>>>(a, n);
  hashed<<<1024, 256>>>(a);
}
void narrowed(float *a, size_t n) { usual<<<(n + 255) / 256, 256>>>(a, n); }

// No GPU holds these arrays at that length.
__global__ void longRecords(double4 *a, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x; // expect: index-overflow note
  if (i < n) a[i] = {};
}
__global__ void edges(int *degrees, const int *targets, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x; // expect: index-overflow note
  if (i < n) atomicAdd(&degrees[targets[i]], 1);
}
void huge(double4 *a, int *b, size_t n) {
  longRecords<<<(n + 255) / 256, 256>>>(a, n);
  edges<<<(n + 255) / 256, 256>>>(b, b + n, n);
}
