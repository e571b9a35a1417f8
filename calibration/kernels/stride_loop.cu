// A grid-stride loop on a fixed grid.
#ifndef BX
#define BX 256
#endif

__global__ void stride_loop(float *out, const float *a, const float *b, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = 2.0f * a[i] + b[i];
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 25;
  stride_loop<<<1056, BX>>>((float *)out, (float *)a, (float *)b, n);
}
