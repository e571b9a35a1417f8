// Averages 2x2 pixels.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void halve_image(float *out, const float *a, const float *b, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    int p = 2 * y * 2 * width + 2 * x;
    out[y * width + x] = 0.25f * (a[p] + a[p + 1] + a[p + 2 * width] + a[p + 2 * width + 1]);
  }
}

void run(void *out, void *a, void *b) {
  const int width = 4096, height = 4096;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  halve_image<<<grid, block>>>((float *)out, (float *)a, (float *)b, width, height);
}
