// A five-point stencil, from a tile that the block fills in strides.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void stencil_through_tile(float *out, const float *a, int width, int height) {
  extern __shared__ float tile[];
  int pitch = blockDim.x + 2;
  for (int v = threadIdx.y; v < blockDim.y + 2; v += blockDim.y)
    for (int u = threadIdx.x; u < pitch; u += blockDim.x) {
      int x = blockIdx.x * blockDim.x + u - 1, y = blockIdx.y * blockDim.y + v - 1;
      tile[v * pitch + u] = x >= 0 && y >= 0 && x < width && y < height ? a[y * width + x] : 0.0f;
    }
  __syncthreads();
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int c = (threadIdx.y + 1) * pitch + threadIdx.x + 1;
  if (x < width && y < height)
    out[y * width + x] = tile[c] + tile[c - 1] + tile[c + 1] + tile[c - pitch] + tile[c + pitch];
}

void run(void *out, void *a, void *b) {
  const int side = 4096;
  dim3 grid((side + BX - 1) / BX, (side + BY - 1) / BY);
  stencil_through_tile<<<grid, dim3(BX, BY), (BX + 2) * (BY + 2) * sizeof(float)>>>(
      (float *)out, (float *)a, side, side);
}
