// RUN: %expect --no-errors --select=shared-memory-overrun %s
// RUN: %lint --select=shared-memory-overrun --diff --unsafe-fixes %s | grep "^+ " | FileCheck --check-prefix=FIX %s
// RUN: %lint --select=shared-memory-overrun --diff %s | count 0

__global__ void reverse(float *a) {
  extern __shared__ float s[];
  s[threadIdx.x] = a[threadIdx.x];
  __syncthreads();
  a[threadIdx.x] = s[blockDim.x - 1 - threadIdx.x];
}
__global__ void row(float *a, int n) {
  extern __shared__ float s[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) s[i] = a[i];
}
__global__ void optional(float *a, bool stages) {
  extern __shared__ float s[];
  if (stages) s[threadIdx.x] = a[threadIdx.x];
}
__device__ void put(float *s) { s[threadIdx.x] = 1; } // expect: shared-memory-overrun
template <int N> __global__ void viaHelper() { __shared__ float s[N]; put(s); }
#define TILE 16
__global__ void tile() { __shared__ float s[TILE][TILE]; s[threadIdx.y][threadIdx.x] = 1; } // expect: shared-memory-overrun
__global__ void halo() { __shared__ float s[256]; s[threadIdx.x + 1] = 1; } // expect: shared-memory-overrun
__global__ void open(int n) { __shared__ float s[256]; if (threadIdx.x < n) s[threadIdx.x] = 1; } // expect: shared-memory-overrun note
__global__ void guarded() { __shared__ float s[32]; if (threadIdx.x < 32) s[threadIdx.x] = 1; } // silent
#define STAGE(bytes) reverse<<<1, 64, bytes>>>(a)

void run(float *a, int n, int m, bool stages) {
  reverse<<<1, 64>>>(a);                     // expect: shared-memory-overrun
  // FIX: reverse<<<1, 128, 128 * sizeof(float)>>>
  reverse<<<1, 128, 128>>>(a);               // expect: shared-memory-overrun
  STAGE(255);                                // expect: shared-memory-overrun
  STAGE(256);                                // silent
  // FIX: row<<<1, 256, n * sizeof(float)>>>
  row<<<1, 256, n>>>(a, n);                  // expect: shared-memory-overrun
  row<<<1, 256, n * sizeof(float)>>>(a, n);  // silent
  row<<<1, 256, m>>>(a, n);                  // silent
  optional<<<1, 64>>>(a, false);             // silent
  optional<<<1, 64>>>(a, stages);            // expect: shared-memory-overrun note
  viaHelper<128><<<1, 256>>>();
  tile<<<1, dim3(32, 32)>>>();
  halo<<<1, 256>>>();
  open<<<1, 512>>>(n);
  guarded<<<1, 256>>>();
}

template <int Size> __global__ void staged(float *a, int n) {
  __shared__ float tile[Size];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = tile[threadIdx.x] = 1; // expect: shared-memory-overrun
}
__global__ void stagedDynamic(float *a, int n) {
  extern __shared__ float stage[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = stage[threadIdx.x] = 1;
}
void underOpenGuard(float *a, int n) {
  staged<128><<<(n + 255) / 256, 256>>>(a, n);
  stagedDynamic<<<(n + 255) / 256, 256, 256>>>(a, n);  // expect: shared-memory-overrun
  stagedDynamic<<<1, 256, 256>>>(a, n);                // expect: shared-memory-overrun note
  stagedDynamic<<<(n + 255) / 256, 256, 1024>>>(a, n); // silent
}
