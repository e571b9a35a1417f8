// RUN: %expect --no-errors %s
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <mma.h>

__global__ void sums(float *out, const float *in, int n) {
  using Load = cub::BlockLoad<float, 128, 2, cub::BLOCK_LOAD_STRIPED>;
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Load::TempStorage loading;
  __shared__ Reduce::TempStorage reducing;
  float items[2];
  Load(loading).Load(in + blockIdx.x * 256, items, n - blockIdx.x * 256, 0.f); // sectors: 4 4
  const float sum = Reduce(reducing).Sum(items[0] + items[1]);
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

__global__ void fragments() {
  using namespace nvcuda::wmma;
  __shared__ half padded[16][24], cut[15][24];
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  load_matrix_sync(a, &padded[0][0], 24); // wavefronts: 4
  load_matrix_sync(a, &cut[0][0], 24); // expect: shared-memory-overrun
}

void run(float *out) {
  float *in;
  cudaMalloc(&in, 1000000 * sizeof(float));
  sums<<<3907, 128>>>(out, in, 1000000);
  sums<<<3907, 64>>>(out, in, 1000000); // expect: block-size-assumption
  fragments<<<4096, 256>>>();
}
