// Updates floats in place, once it has tested another load.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void normalize_plane(float *out, const float *a, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    float q = a[y * width + x];
    if (q != 0)
      out[y * width + x] = __fdividef(out[y * width + x], q) * 0.1f;
  }
}

void run(void *out, void *a, void *b) {
  const int width = 8192, height = 8192;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  normalize_plane<<<grid, block>>>((float *)out, (float *)a, width, height);
}
