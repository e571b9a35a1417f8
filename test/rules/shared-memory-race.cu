// RUN: %expect --no-errors --select=shared-memory-race,warp-sync-assumption %s
// RUN: %lint --select=shared-memory-race %s | FileCheck %s
// RUN: %lint --select=shared-memory-race --diff %s | count 0
#include <cooperative_groups.h>
#include <cub/cub.cuh>
namespace cg = cooperative_groups;
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + T)

__global__ void reverse(float *a) {
  __shared__ float s[256];
  s[T] = a[I];
  // CHECK: thread 255 stores s[255] on line [[@LINE-1]] while thread 0 reads it on line [[@LINE+1]]
  a[I] = s[255 - T]; // expect: shared-memory-race
}
__global__ void transpose(float *a) {
  __shared__ float s[16][16];
  s[threadIdx.y][T] = a[threadIdx.y * 16 + T];
  // CHECK: stores s[{{[0-9]+}}][{{[0-9]+}}] on line
  a[threadIdx.y * 16 + T] = s[T][threadIdx.y]; // expect: shared-memory-race
}
__global__ void refill(float *out, const float *a, int n) {
  __shared__ float s[256];
  float sum = 0;
  for (int base = 0; base < n; base += 256) {
    // CHECK: of the next iteration
    s[T] = a[base + T]; // expect: shared-memory-race
    __syncthreads();
    for (int k = 0; k < 256; ++k) sum += s[k];
  }
  out[I] = sum;
}
__global__ void broadcast(float *a) {
  __shared__ float first;
  if (T == 0) first = a[0];
  a[I + 1] -= first; // expect: shared-memory-race
}
__global__ void total(float *a) {
  __shared__ float sum;
  if (T == 0) sum = 0;
  __syncthreads();
  sum += a[I]; // expect: shared-memory-race
}
__global__ void collide(float *a) {
  __shared__ float s[128];
  s[T / 2] = a[I]; // expect: shared-memory-race
}
__global__ void histogram(int *out, const unsigned char *a) {
  __shared__ int bins[256];
  bins[T] = 0;
  __syncthreads();
  ++bins[a[I]]; // expect: shared-memory-race
  __syncthreads();
  out[I] = bins[T];
}
__global__ void lookup(float *out, const int *a) {
  __shared__ float table[256];
  table[T] = T;
  out[I] = table[a[I]]; // expect: shared-memory-race
}
__global__ void sortStep(int *a) {
  __shared__ int s[256];
  s[T] = a[I];
  __syncthreads();
  for (int j = 128; j > 0; j /= 2)
    if (const int other = T ^ j; other > T && s[T] > s[other]) { const int t = s[T]; s[T] = s[other]; s[other] = t; } // expect: shared-memory-race
}
// The index of the buffer has no closed form.
template <bool Waits> __global__ void pingPong(int *a) {
  __shared__ int s[2][256];
  int out = 0;
  s[0][T] = a[I];
  __syncthreads();
  for (int reach = 1; reach < 256; reach *= 2) {
    out = 1 - out;
    if constexpr (Waits) s[out][T] = s[1 - out][T] + (T >= reach ? s[1 - out][T - reach] : 0); // silent
    else s[out][T] = s[1 - out][T] + (T >= reach ? s[1 - out][T - reach] : 0); // expect: shared-memory-race
    if (Waits) __syncthreads();
  }
}
__global__ void anyBlock(float *a) {
  extern __shared__ float s[];
  s[T] = a[I];
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2)
    if (T < half) s[T] += s[T + half]; // expect: shared-memory-race
}
__global__ void twoViews(float *a) {
  extern __shared__ float floats[];
  extern __shared__ int integers[];
  floats[T] = a[I];
  a[I] = integers[255 - T]; // expect: shared-memory-race
}
__global__ void afterTileSum(float *a) {
  __shared__ float s[8];
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  if (warp.thread_rank() == 0) s[T / 32] = a[I];
  a[I] = warp.shfl(a[I], 0) + s[0]; // expect: shared-memory-race
}
using Reduce = cub::BlockReduce<float, 256>;
__global__ void storage(float *a) {
  __shared__ Reduce::TempStorage temporary;
  const float first = Reduce(temporary).Sum(a[I]);
  const float second = Reduce(temporary).Sum(a[I] * 2); // expect: shared-memory-race
  __syncthreads();
  const float third = Reduce(temporary).Sum(a[I] * 3); // silent
  if (T == 0) a[I] = first + second + third;
}

__global__ void sameValue(float *a, float scale) {
  __shared__ float s;
  __shared__ bool found;
  s = scale * 2;
  if (T == 0) found = false;
  __syncthreads();
  if (a[I] > s && !found) found = true; // silent
}
__global__ void ownCopy(float *a) {
  __shared__ float first;
  first = a[0];
  a[I + 1] = first; // silent
}
__global__ void elected(int *out, const float *a, float best) {
  __shared__ int who;
  if (a[I] == best) who = T; // silent
  __syncthreads();
  out[I] = who;
}
__global__ void scatter(float *a, const int *rank) {
  __shared__ float s[256];
  s[rank[I]] = a[I]; // silent
  __syncthreads();
  a[I] = s[T];
}
__global__ void ownColumn(int *a) {
  __shared__ int s[8][256];
  for (int k = 0; k < 8; ++k) s[k][T] = 0;
  ++s[a[I] & 7][T]; // silent
}
// The callers keep the size within the rows.
__global__ void shortRows(float *a, int size) {
  __shared__ float s[8][32];
  for (int k = T % 32; k < size; k += 32) s[T / 32][k] = a[I + k]; // silent
}
__global__ void peek(int *a) {
  __shared__ int most;
  if (a[I] > most) atomicMax(&most, a[I]); // silent
}
__global__ void locked(int *a) {
  __shared__ int lock, sum;
  while (atomicCAS(&lock, 0, 1) != 0) {}
  sum += a[I]; // expect: shared-memory-race note
  atomicExch(&lock, 0);
}
__device__ void elsewhere();
__global__ void withGap(float *a) {
  __shared__ float s[256];
  s[T] = a[I];
  elsewhere();
  a[I] = s[255 - T]; // silent
}
__device__ void meet(cg::thread_group group) { group.sync(); }
__global__ void anyGroup(float *a) {
  __shared__ float s[256];
  s[T] = a[I];
  meet(cg::this_thread_block());
  a[I] = s[255 - T]; // silent
}

void run(float *a, float *b, int *c, int *d, unsigned char *bytes, int n, int threads, float x) {
  reverse<<<8, 256>>>(a);
  transpose<<<1, dim3(16, 16)>>>(a);
  refill<<<8, 256>>>(a, b, n);
  broadcast<<<8, 256>>>(a);
  total<<<8, 256>>>(a);
  collide<<<8, 256>>>(a);
  histogram<<<8, 256>>>(c, bytes);
  lookup<<<8, 256>>>(a, c);
  sortStep<<<8, 256>>>(c);
  pingPong<true><<<8, 256>>>(c);
  pingPong<false><<<8, 256>>>(c);
  anyBlock<<<8, threads, threads * 4>>>(a);
  twoViews<<<8, 256, 1024>>>(a);
  afterTileSum<<<8, 256>>>(a);
  storage<<<8, 256>>>(a);
  sameValue<<<8, 256>>>(a, x);
  ownCopy<<<8, 256>>>(a);
  elected<<<8, 256>>>(c, a, x);
  scatter<<<8, 256>>>(a, c);
  ownColumn<<<8, 256>>>(c);
  shortRows<<<8, 256>>>(a, n);
  peek<<<8, 256>>>(c);
  locked<<<8, 256>>>(c);
  withGap<<<8, 256>>>(a);
  anyGroup<<<8, 256>>>(a);
}

__global__ void wholeWarpStores(float *a) {
  __shared__ float sums[8];
  sums[T / 32] = __shfl_sync(~0u, a[I], 0);
  a[I] = sums[T / 32]; // silent
  __syncthreads();
  sums[T / 32] = __shfl_sync(~0u, a[I], 1);
  a[I] = sums[T % 8]; // expect: shared-memory-race
}
__global__ void unlessDone(float *a, const int *isDone) {
  __shared__ float first;
  if (*isDone) return;
  if (T == 0) first = a[0];
  a[I + 1] -= first; // expect: shared-memory-race
  __syncthreads();
}
__global__ void whereActive(float *a, const bool *isActive, const int *count) {
  __shared__ float s[257], t[512];
  const bool active = isActive[I];
  s[T] = t[T] = t[T + 256] = a[I];
  __syncthreads();
  const float next = active ? s[T + 1] : 0;
  if (active) s[T] = next; // expect: shared-memory-race
  __syncthreads();
  if (T < count[I]) t[T] += t[T + 128]; // silent
}
__global__ void wrapsAround(float *a, const float *weights, int channels) {
  extern __shared__ float staged[];
  for (int c = T; c < channels; c += blockDim.x)
    staged[c] = weights[c];
  a[I] *= staged[I % channels]; // expect: shared-memory-race
}
__global__ void afterTile(float *a) {
  __shared__ float s[16];
  cg::thread_group tile = cg::tiled_partition(cg::this_thread_block(), 16);
  if (T < 16) {
    s[T] = a[T];
    cg::sync(tile);
  }
  a[I + 16] = s[T % 16]; // expect: shared-memory-race
}
__global__ void timed(long long *ticks) {
  __shared__ long long start;
  if (T == 0) start = clock64();
  ticks[I] = clock() - start; // expect: shared-memory-race
}
void hidden(float *a, int *counts, bool *flags, long long *ticks, int n) {
  wholeWarpStores<<<64, 256>>>(a);
  unlessDone<<<64, 256>>>(a, counts);
  whereActive<<<64, 256>>>(a, flags, counts);
  wrapsAround<<<64, 256, n * sizeof(float)>>>(a, a + 65536, n);
  afterTile<<<64, 256>>>(a);
  timed<<<64, 256>>>(ticks);
}
