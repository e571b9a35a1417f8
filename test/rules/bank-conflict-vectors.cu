// A padding must keep the rows aligned where the compiler reads them as vectors.
// RUN: %lint --select=bank-conflict %s | FileCheck %s

__global__ void rows(float *out, const float *in) {
  __shared__ float tile[256][16];
  for (int c = 0; c < 16; ++c)
    tile[threadIdx.x][c] = in[(blockIdx.x * 16 + c) * 256 + threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int c = 0; c < 16; ++c)
    sum += tile[blockIdx.x % 256][c];
  out[blockIdx.x * 256 + threadIdx.x] = sum;
}

// CHECK: warning: 16-way bank conflict
// CHECK-NOT: to 17
// CHECK: padding the rows of 'tile' to 20
void run(float *out, const float *in) { rows<<<1024, 256>>>(out, in); }
