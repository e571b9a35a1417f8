// Bound by arithmetic, in two dimensions.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void iterate_plane(float *out, const float *a, const float *b, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    float re = x * 1e-4f, im = y * 1e-4f;
    for (int k = 0; k < 200; ++k) {
      float t = re * re - im * im + 0.1f;
      im = 2.0f * re * im + 0.1f;
      re = t;
    }
    out[y * width + x] = re + im;
  }
}

void run(void *out, void *a, void *b) {
  const int width = 4096, height = 2048;
  dim3 block(BX, BY);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  iterate_plane<<<grid, block>>>((float *)out, (float *)a, (float *)b, width, height);
}
