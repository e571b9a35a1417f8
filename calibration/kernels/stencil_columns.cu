// A five-point stencil whose lanes walk down a column.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void stencil_columns(float *out, const float *a, const float *b, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && y > 0 && x < width - 1 && y < height - 1) {
    int c = x * height + y;
    out[c] = a[c] + a[c - 1] + a[c + 1] + a[c - height] + a[c + height];
  }
}

void run(void *out, void *a, void *b) {
  const int width = 4096, height = 8192;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  stencil_columns<<<grid, block>>>((float *)out, (float *)a, (float *)b, width, height);
}
