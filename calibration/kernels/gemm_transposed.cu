// A matrix product with both factors stored by rows.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void gemm_transposed(float *out, const float *a, const float *b, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    float sum = 0;
    for (int k = 0; k < 256; ++k)
      sum += a[y * 256 + k] * b[x * 256 + k];
    out[y * width + x] = sum;
  }
}

void run(void *out, void *a, void *b) {
  const int width = 2048, height = 1024;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  gemm_transposed<<<grid, block>>>((float *)out, (float *)a, (float *)b, width, height);
}
