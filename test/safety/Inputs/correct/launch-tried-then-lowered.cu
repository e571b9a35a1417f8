// The first launch only asks whether the device takes that block.
__global__ void clear(float *a) {
  extern __shared__ float staged[];
  a[threadIdx.x] = 0;
}

void run(float *a) {
  clear<<<1, 2048>>>(a);
  if (cudaGetLastError() != cudaSuccess) clear<<<1, 256>>>(a);
}
