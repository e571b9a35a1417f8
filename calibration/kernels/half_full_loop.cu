// A grid-stride loop whose grid, with the usual block, fills half of the GPU.
#ifndef BX
#define BX 256
#endif

__global__ void half_full_loop(float *out, const float *a, const float *b, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = a[i] + b[i];
}

void run(void *out, void *a, void *b) {
  half_full_loop<<<512, BX>>>((float *)out, (float *)a, (float *)b, 1 << 24);
}
