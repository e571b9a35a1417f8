// The lower limit is that of the other device.
__global__ void clear(float *a) {
  extern __shared__ float staged[];
  a[threadIdx.x] = 0;
}

void run(float *a) {
  cudaFuncSetAttribute(clear, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000);
  cudaSetDevice(1);
  cudaFuncSetAttribute(clear, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  cudaSetDevice(0);
  clear<<<1, 256, 100000>>>(a);
}
