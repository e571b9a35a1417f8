// Adds one plane to another in place.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void add_to_plane(float *out, const float *a, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[y * width + x] += a[y * width + x];
  }
}

void run(void *out, void *a, void *b) {
  const int width = 8000, height = 8000;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  add_to_plane<<<grid, block>>>((float *)out, (float *)a, width, height);
}
