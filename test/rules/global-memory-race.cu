// RUN: %expect --no-errors --select=global-memory-race,dimension-mismatch,warp-sync-assumption %s
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + T)

__global__ void total(float *sum, const float *a, int n) { if (I < n) *sum += a[I]; } // expect: global-memory-race
__global__ void perBlock(float *sum, const float *a) { if (T == 0) *sum += a[blockIdx.x]; } // expect: global-memory-race
__global__ void shift(float *a, int n) { if (I + 1 < n) a[I] = a[I + 1]; } // expect: global-memory-race
__global__ void blur(float *out, const float *in, int n) { if (I + 1 < n) out[I] = in[I] + in[I + 1]; } // expect: global-memory-race
__global__ void lastWins(float *out, const float *a) { out[blockIdx.x] = a[I] * 2; } // expect: global-memory-race
__global__ void forgetsBlock(float *out, const float *a) { out[T] = a[I]; } // expect: global-memory-race
__global__ void transpose(float *a) {
  const int x = I, y = blockIdx.y * blockDim.y + threadIdx.y;
  a[y * 512 + x] = a[x * 512 + y]; // expect: global-memory-race
}
__global__ void histogram(int *bins, const unsigned char *a, int n) { if (I < n) ++bins[a[I]]; } // expect: global-memory-race
__global__ void steps(float *a) {
  for (int half = 128; half > 0; half /= 2)
    if (T < half) a[T] += a[T + half]; // expect: global-memory-race
}
__global__ void wholeGrid(float *a) {
  a[I] = I; // expect: global-memory-race
  __syncthreads();
  if (T == 0) a[4096 + blockIdx.x] = a[(I + 256) % 4096];
}

__global__ void apart(float *out, const float *in, int n) { if (I + 1 < n) out[I] = in[I] + in[I + 1]; } // silent
__global__ void flag(int *found, const float *a) { if (a[I] > 0) *found = 1; } // silent
__global__ void reset(int *count, float *a) { *count = 0, a[I] = 0; } // silent
__global__ void scatter(float *out, const int *where) { out[where[I]] += 1; } // silent
__global__ void pitched(float *a, int width, int pitch) {
  for (int x = T; x < width; x += blockDim.x) a[blockIdx.x * pitch + x] += x; // silent
}
__global__ void ragged(float *a, const int *start) {
  for (int k = start[blockIdx.x] + T; k < start[blockIdx.x + 1]; k += blockDim.x) a[k] += 1; // silent
}
__global__ void oneBlock(float *a, int n) { for (int i = T; i < n; i += blockDim.x) a[i] += 1; } // silent
__global__ void lastBlock(float *parts, unsigned *done) {
  if (T == 0) parts[blockIdx.x] = blockIdx.x;
  __threadfence();
  if (T == 0 && atomicInc(done, gridDim.x) == gridDim.x - 1) parts[0] += parts[1]; // silent
}
__global__ void lastWithoutFence(float *sum, unsigned *done) {
  __shared__ unsigned ticket;
  if (T == 0) ticket = atomicAdd(done, 1);
  __syncthreads();
  if (ticket == gridDim.x - 1) sum[T] *= 2; // silent
}
__global__ void clamped(float *a) {
  const float v = a[min(I, 999)];
  if (I < 1000) a[I] = v * 2; // silent
}
__global__ void repeated(float *a) { a[I] += 1; } // silent

void run(float *a, float *b, int *c, unsigned *d, unsigned char *bytes, int n, int m, int blocks) {
  const int grid = (n + 255) / 256;
  total<<<grid, 256>>>(a, b, n);
  perBlock<<<16, 256>>>(a, b);
  shift<<<grid, 256>>>(a, n);
  blur<<<grid, 256>>>(a, a, n);
  lastWins<<<16, 256>>>(a, b);
  forgetsBlock<<<16, 256>>>(a, b);
  transpose<<<dim3(16, 64), dim3(32, 8)>>>(a);
  histogram<<<grid, 256>>>(c, bytes, n);
  steps<<<1, 256>>>(a);
  wholeGrid<<<16, 256>>>(a);
  apart<<<grid, 256>>>(a, b, n);
  flag<<<16, 256>>>(c, a);
  reset<<<16, 256>>>(c, a);
  scatter<<<16, 256>>>(a, c);
  pitched<<<blocks, 256>>>(a, n, m);
  ragged<<<blocks, 256>>>(a, c);
  oneBlock<<<blocks, 256>>>(a, n);
  lastBlock<<<16, 256>>>(a, d);
  lastWithoutFence<<<16, 256>>>(a, d);
  clamped<<<4, 256>>>(a);
  repeated<<<16, dim3(32, 8)>>>(a); // expect: dimension-mismatch
}
