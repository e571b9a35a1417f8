// A window whose size is an argument, with a bounds check for each tap.
#ifndef BX
#define BX 16
#define BY 16
#endif

__global__ void convolve_checked(float *out, const float *a, const float *b, int n, int taps) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n)
    return;
  const int half = taps / 2;
  float sum = 0;
  for (int i = 0; i < taps; ++i)
    for (int j = 0; j < taps; ++j) {
      int row = y + i - half, column = x + j - half;
      if (row >= 0 && row < n && column >= 0 && column < n)
        sum += a[row * n + column] * b[i * taps + j];
    }
  out[y * n + x] = sum;
}

void run(void *out, void *a, void *b) {
  const int n = 2048;
  dim3 block(BX, BY), grid((n + BX - 1) / BX, (n + BY - 1) / BY);
  convolve_checked<<<grid, block>>>((float *)out, (float *)a, (float *)b, n, 9);
}
