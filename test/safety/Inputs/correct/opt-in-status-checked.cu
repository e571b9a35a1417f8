// No device grants this, and then nothing is launched.
__global__ void clear(float *a) {
  extern __shared__ float staged[];
  a[threadIdx.x] = 0;
}

void run(float *a) {
  if (cudaFuncSetAttribute(clear, cudaFuncAttributeMaxDynamicSharedMemorySize, 300000) != cudaSuccess) return;
  clear<<<1, 256, 300000>>>(a);
}
