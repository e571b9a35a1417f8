// As after a toolkit's header that is found beside the stand-ins.
// RUN: %expect --no-errors %s
#undef __shared__
#define __shared__ __attribute__((shared))

__global__ void reverse(float *a) {
  __shared__ float tile[64];
  tile[threadIdx.x] = 1; // wavefronts: 1
  __syncthreads();
  a[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x]; // silent
}

void run(float *a) { reverse<<<1024, 64>>>(a); }
