// Updates floats in place.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void scale_plane(float *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[y * width + x] *= 0.99f;
  }
}

void run(void *out, void *a, void *b) {
  const int width = 8192, height = 8192;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  scale_plane<<<grid, block>>>((float *)out, width, height);
}
