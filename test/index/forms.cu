// Index math in the forms that real kernels use.
// RUN: %expect --no-errors --select=partial-warp %s
#include <cooperative_groups.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;

struct Matrix {
  float *data;
  int pitch;
  __device__ float &at(int row, int column) { return data[row * pitch + column]; }
};
struct Pair {
  int first;
  double second;
};
__device__ int flat(int scale) { return scale * (blockIdx.x * blockDim.x + threadIdx.x); }
__device__ void split(int i, int &row, int *column) { row = i / 4, *column = i % 4; }
__device__ float table[4096];
__constant__ int rowLength;

__global__ void k(float *a, half *h, Pair *pairs, Matrix m, const int *index, float **rows, size_t pitch, int n) {
  const int t = threadIdx.x;
  a[flat(2)] = 0;                                  // sectors: 8
  a[t + 1] = 0;                                    // sectors: 5
  a[t / 8] = a[0];                                 // sectors: 1 1
  a[t % 4 * 64 + t / 4] = 0;                       // sectors: 4
  a[__mul24(t, 4)] = 0;                            // sectors: 16
  a[min(t, 7)] = 0;                                // sectors: 1
  a[t < 16 ? t : 512 + t] += 1;                    // sectors: 4 4
  int row, column;
  split(t, row, &column);
  a[row * 64 + column] = 0;                        // sectors: 8
  reinterpret_cast<float4 *>(a)[t] = float4();     // sectors: 16
  const float2 two = *(const float2 *)(a + 2 * t); // sectors: 8
  ((float3 *)a)[t] = make_float3(two.x, 0, 0);     // sectors: 12
  h[t] = __float2half(float(h[2 * t]));            // sectors: 4 2
  pairs[t].second = pairs[t].first;                // sectors: 16 16
  m.at(t, 0) = m.at(0, t);                         // sectors: 4 32
  ((float *)((char *)a + t * pitch))[0] = 0;       // sectors: 32
  atomicAdd(&a[2 * t], __ldg(a + 4 * t));          // sectors: 16 8
  table[2 * t] = 0;                                // sectors: 8
  a[rowLength * blockIdx.x + t] = 0;               // sectors: ? 4
  a[index[t]] = 0;                                 // sectors: 4 ?
  a[index[blockIdx.x] + t] = 0;                    // sectors: 1 4
  rows[blockIdx.x][t] = 0;                         // sectors: 1 4
  const auto twice = [&](int i) { return 2 * i; };
  a[twice(t)] = 0; // sectors: 8
  if (t % 32 < 8)
    a[t] = 0; // sectors: 1
  if (t == 0)
    a[64 * t] = 0; // sectors: 1

  float *p = a + 2 * t;
  for (int i = 0; i < n; ++i, p += 512)
    *p = 0; // sectors: 8
  *p = 0;   // sectors: 8
  for (int i = flat(1); i < n; i += gridDim.x * blockDim.x)
    a[i] = 0; // sectors: 4
  for (int i = 0; i < 8; ++i)
    a[t + i] = 0; // sectors: 4.875
  int chased = t;
  while (chased < n)
    chased = index[chased]; // sectors: ?

  cg::thread_block block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  a[2 * block.thread_rank()] = 0;                           // sectors: 8
  a[block.thread_index().x + 256 * block.group_index().x] = 0; // sectors: 4
  a[warp.meta_group_rank() * 64 + warp.thread_rank()] = 0;  // sectors: 4
  a[4 * cg::this_grid().thread_rank()] = 0;                 // sectors: 16
  if (t % 32 >= 16)
    return;
  a[t] = 0; // sectors: 2
}

void run(float *a, half *h, Pair *pairs, int *index, float **rows, size_t pitch, int n) {
  k<<<64, 256>>>(a, h, pairs, Matrix{a, 1024}, index, rows, pitch, n);
}
