// The block is lowered until the device takes it.
__global__ void clear(float *a, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) a[i] = 0;
}

void run(float *a, int n) {
  for (int threads = 2048; threads > 0; threads -= 256) {
    clear<<<1, threads>>>(a, n);
    if (cudaGetLastError() == cudaSuccess) break;
  }
}
