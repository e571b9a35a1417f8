// A matrix product in which threadIdx.x picks the column.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void gemm_y_is_row(float *out, const float *a, const float *b, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    float sum = 0;
    for (int k = 0; k < width; ++k)
      sum += a[y * width + k] * b[k * width + x];
    out[y * width + x] = sum;
  }
}

void run(void *out, void *a, void *b) {
  const int width = 1024, height = 1024;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  gemm_y_is_row<<<grid, block>>>((float *)out, (float *)a, (float *)b, width, height);
}
