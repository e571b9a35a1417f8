// The bound leaves room under INT_MAX for this stride, and for no longer one.
__global__ void clearBytes(char *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = 0;
}

void run(char *out, int n) {
  if (n > 2147483647 - 16384) return;
  clearBytes<<<1024, 16>>>(out, n);
}
