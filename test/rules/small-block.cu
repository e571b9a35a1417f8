// RUN: %expect --no-errors --select=small-block,narrow-block,strided-access %s
// RUN: %lint %s | FileCheck %s

__global__ void k(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = 1;
}
__global__ void plane(float *a, int w) {
  a[(blockIdx.y * blockDim.y + threadIdx.y) * w + blockIdx.x * blockDim.x + threadIdx.x] = 1; // silent
}

void caught(float *a, int n) {
  // CHECK: :[[#@LINE+1]]:4: warning: block of 16 threads leaves 16 of the 32 lanes of every warp idle; use a block of
  k<<<n / 16, 16>>>(a, n);                     // expect: small-block
  // CHECK: :[[#@LINE+1]]:4: warning: block of 1 thread leaves 31 of the 32 lanes of every warp idle; use a block of 256
  k<<<n, 1>>>(a, n);                           // expect: small-block
  k<<<n, 31>>>(a, n);                          // expect: small-block
  plane<<<dim3(64, 64), dim3(2, 6)>>>(a, 128); // expect: small-block
}

__global__ void heavy(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int step = 0; step < 1000 && i < n; ++step)
    a[i] = sinf(a[i]);
}
__global__ void tied(float *a) { a[blockIdx.x * 64 + threadIdx.x] = 1; }

void byGain(float *a, int n) {
  k<<<(n + 31) / 32, 32>>>(a, n);     // expect: small-block
  k<<<(n + 63) / 64, 64>>>(a, n);     // expect: small-block
  k<<<16, 64>>>(a, 1024);             // expect: small-block note
  heavy<<<(n + 63) / 64, 64>>>(a, n); // expect: small-block note
  tied<<<n, 64>>>(a);                 // expect: small-block note
  k<<<(n + 127) / 128, 128>>>(a, n);  // silent
}

void cheapOrDeliberate(float *a, int n, int threads) {
  k<<<1, 1>>>(a, n);   // silent
  k<<<1, 16>>>(a, 16); // expect: small-block note
  k<<<n, 256>>>(a, n); // silent
  if (threads == 8)
    k<<<n, threads>>>(a, n);          // expect: small-block note
  k<<<n, n < 16 ? 16 : 256>>>(a, n); // expect: small-block note
  k<<<n, threads>>>(a, n);            // silent
}

__global__ void swept(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
void sweep(float *a) {
  for (int threads = 16; threads <= 256; threads *= 2)
    swept<<<(1 << 24) / threads, threads>>>(a); // expect: small-block note
}

void fewRounds(float *a) {
  for (int round = 0; round < 2; ++round)
    k<<<4096, 16>>>(a, round); // expect: small-block
}

__global__ void show(const float *a) { printf("%f", a[blockIdx.x * 8 + threadIdx.x]); }
void cannotJustGrow(float *a, int n) {
  show<<<6, 8>>>(a); // expect: small-block note
  // CHECK: :[[#@LINE+1]]:{{.*}}idle; rework the kernel and its launch for a block of 256
  tied<<<n, 16>>>(a); // expect: small-block
}
