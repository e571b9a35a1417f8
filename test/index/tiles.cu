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

// As an H200 counts them: 16, 8 and 4 wavefronts in four loads, and 32 along the other axis.
__global__ void wordFragments() {
  using namespace nvcuda::wmma;
  __shared__ float plain[16][128], byFour[8][132], byEight[8][136];
  fragment<matrix_b, 16, 16, 8, precision::tf32, row_major> b;
  fragment<matrix_b, 16, 16, 8, precision::tf32, col_major> c;
  load_matrix_sync(b, &plain[0][0], 128); // wavefronts: 4 4 4 4
  load_matrix_sync(b, &byFour[0][0], 132); // wavefronts: 2 2 2 2
  load_matrix_sync(b, &byEight[0][0], 136); // wavefronts: 1 1 1 1
  load_matrix_sync(c, &plain[0][0], 128); // wavefronts: 32
}

void run(float *out) {
  float *in;
  cudaMalloc(&in, 1000000 * sizeof(float));
  sums<<<3907, 128>>>(out, in, 1000000);
  sums<<<3907, 64>>>(out, in, 1000000); // expect: block-size-assumption
  fragments<<<4096, 256>>>();
  wordFragments<<<1, 32>>>();
}
