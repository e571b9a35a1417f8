// Each of these launches is slow, and a change of its block alone could change its result.
// RUN: %expect %ignore-hazards --no-errors %s
// RUN: %lint --notes --diff %s | count 0
// RUN: %lint %s | FileCheck %s

#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + T)

__global__ void tile(float *a, int n) {
  __shared__ float s[16];
  if (I < n) s[T] = a[I];
  __syncthreads();
  if (I < n) a[I] = s[T];
}
__global__ void reduce(float *total, const float *a, int n) {
  extern __shared__ float part[];
  part[T] = I < n ? a[I] : 0;
  for (int k = blockDim.x / 2; k > 0; k /= 2) {
    __syncthreads();
    if (T < k) part[T] += part[T + k];
  }
  if (T == 0) atomicAdd(total, part[0]);
}
__global__ void shuffle(float *a, int n) { if (I < n) a[I] = __shfl_down_sync(0xffff, a[I], 1, 16); }
__global__ void hardCoded(float *a, int n) { const int i = blockIdx.x * 16 + T; if (i < n) a[i] = 1; }
__global__ void perBlock(float *out, const float *a, int n) { if (I < n) atomicAdd(&out[blockIdx.x], a[I]); }
__global__ void unguarded(float *a) { a[I] = 1; }
__global__ void rows(float *a, int w, int h) {
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (I < w && y < h) a[y * w + I] = 1;
}
__device__ float noise(unsigned seed) { return seed * 1664525u % 1000; }
__global__ void seeded(float *a, int n) { if (I < n) a[I] = noise(blockIdx.x); }
__global__ void laneValue(float *a, int n) { if (I < n) a[I] = T; }
__global__ void assembly(unsigned *a, int n) {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  if (I < n) a[I] = lane;
}

void run(float *a, unsigned *b, int n, int h) {
  // CHECK: the block cannot change alone: the threads of a block share memory
  tile<<<(n + 15) / 16, 16>>>(a, n);           // expect: small-block; advice: none
  reduce<<<(n + 15) / 16, 16, 64>>>(a, a, n);  // expect: small-block; advice: 512
  // CHECK: the block cannot change alone: threads work together through __shfl_down_sync
  shuffle<<<(n + 15) / 16, 16>>>(a, n);        // expect: small-block; advice: none
  // CHECK: the block cannot change alone: {{.*}} hard-coded block size
  hardCoded<<<(n + 15) / 16, 16>>>(a, n);      // expect: small-block; advice: none
  // CHECK: the block cannot change alone: the kernel uses blockIdx.x on its own
  perBlock<<<(n + 15) / 16, 16>>>(a, a, n);    // expect: small-block; advice: none
  // CHECK: keeps the result if {{.*}}each element still gets a thread and a guard stops the spare ones{{$}}
  unguarded<<<(n + 15) / 16, 16>>>(a);     // expect: small-block; advice: 512
  // CHECK: keeps the result if {{.*}}n is a multiple of {{256|512}}{{.*}}; --fix --unsafe-fixes applies it
  unguarded<<<n / 16, 16>>>(a);            // expect: small-block
  // CHECK: keeps the result if {{.*}}h is at most {{[0-9]+}}, which keeps grid.y within its limit; --fix --unsafe-fixes applies it
  rows<<<dim3((n + 3) / 4, (h + 63) / 64), dim3(4, 64)>>>(a, n, h); // expect: narrow-block
  // CHECK: the block cannot change alone: the kernel uses blockIdx.x on its own
  seeded<<<(n + 15) / 16, 16>>>(a, n);         // expect: small-block; advice: none
  laneValue<<<(n + 15) / 16, 16>>>(a, n);      // expect: small-block; advice: none
  assembly<<<(n + 15) / 16, 16>>>(b, n);       // expect: small-block; advice: none
}
