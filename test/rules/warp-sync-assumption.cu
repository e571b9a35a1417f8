// RUN: %expect --no-errors --select=warp-sync-assumption,shared-memory-race %s
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + T)
constexpr unsigned kAll = 0xffffffff;

__global__ void exchange(float *a) {
  __shared__ float s[256];
  s[T] = a[I];
  a[I] = s[T ^ 1]; // expect: warp-sync-assumption
}
__global__ void halfWarp(float *a) { if (T < 16) a[T] = __shfl_down_sync(kAll, a[T], 8); } // expect: warp-sync-assumption
__global__ void guarded(int *a, int n) { if (I < n) a[I] = __ballot_sync(kAll, a[I]); } // expect: warp-sync-assumption
__global__ void leftOut(float *a) { a[I] = __shfl_sync(0xffff, a[I], 0); } // expect: warp-sync-assumption
__global__ void onData(float *a) { if (a[I] > 0) __syncwarp(); } // expect: warp-sync-assumption
__global__ void returned(float *sum, const float *a, int n) {
  if (I >= n) return;
  float v = a[I];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(kAll, v, d); // expect: warp-sync-assumption
  if (T % 32 == 0) atomicAdd(sum, v);
}

__global__ void synced(float *a) {
  __shared__ float s[256];
  s[T] = a[I];
  __syncwarp();
  a[I] = s[T ^ 1]; // silent
}
__global__ void tiled(float *a) {
  __shared__ float s[256];
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  if (T < 8) { s[T] = a[I]; tile.sync(); a[I] = s[T ^ 1]; } // silent
}
__global__ void ownMask(float *a) { if (T < 16) a[T] = __shfl_down_sync(0xffff, a[T], 8, 16); } // silent
__global__ void voted(float *a, int n) {
  const unsigned mask = __ballot_sync(kAll, I < n);
  if (I < n) a[I] = __shfl_sync(mask, a[I], 0); // silent
}
__global__ void bothArms(float *a) { if (T % 2) a[I] = __shfl_xor_sync(kAll, 1.f, 1); else a[I] = __shfl_xor_sync(kAll, 2.f, 1); } // silent
__global__ void warpPerRow(float *a, const int *length) {
  for (int k = 0; k < length[I / 32]; ++k) a[I] += __shfl_xor_sync(kAll, a[I], 1); // silent
}
__global__ void fromFirst(float *a, int n) { if (I >= n) return; a[I] = __shfl_sync(kAll, a[I], 0); } // silent

void run(float *a, float *b, int *c, int n) {
  const int grid = (n + 255) / 256;
  exchange<<<8, 256>>>(a);
  halfWarp<<<1, 256>>>(a);
  guarded<<<grid, 256>>>(c, n);
  leftOut<<<8, 256>>>(a);
  onData<<<8, 256>>>(a);
  returned<<<grid, 256>>>(a, b, n);
  synced<<<8, 256>>>(a);
  tiled<<<8, 256>>>(a);
  ownMask<<<1, 256>>>(a);
  voted<<<grid, 256>>>(a, n);
  bothArms<<<8, 256>>>(a);
  warpPerRow<<<8, 256>>>(a, c);
  fromFirst<<<grid, 256>>>(a, n);
}
