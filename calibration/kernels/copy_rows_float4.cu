// A row-major copy of 16-byte elements.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void copy_rows_float4(float4 *out, const float4 *a, const float4 *b, int width,
                                 int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[y * width + x] = a[y * width + x];
  }
}

void run(void *out, void *a, void *b) {
  const int width = 4096, height = 4096;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  copy_rows_float4<<<grid, block>>>((float4 *)out, (float4 *)a, (float4 *)b, width, height);
}
