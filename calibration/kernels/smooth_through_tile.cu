// Three neighbours, from a tile with a halo.
#ifndef BX
#define BX 256
#endif

__global__ void smooth_through_tile(float *out, const float *a, int n) {
  extern __shared__ float tile[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x + 1] = i < n ? a[i] : 0.0f;
  if (threadIdx.x == 0)
    tile[0] = i > 0 ? a[i - 1] : 0.0f;
  if (threadIdx.x == blockDim.x - 1)
    tile[threadIdx.x + 2] = i + 1 < n ? a[i + 1] : 0.0f;
  __syncthreads();
  if (i < n)
    out[i] = tile[threadIdx.x] + tile[threadIdx.x + 1] + tile[threadIdx.x + 2];
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 25;
  smooth_through_tile<<<(n + BX - 1) / BX, BX, (BX + 2) * sizeof(float)>>>((float *)out, (float *)a,
                                                                           n);
}
