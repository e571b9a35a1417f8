// Updates floats in place, in rows that start anywhere in a line.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void scale_odd_rows(float *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[y * width + x] *= 0.99f;
  }
}

void run(void *out, void *a, void *b) {
  const int width = 7001, height = 8000;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  scale_odd_rows<<<grid, block>>>((float *)out, width, height);
}
