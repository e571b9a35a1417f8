// Each thread visits every element; few threads.
#ifndef BX
#define BX 256
#endif

__global__ void all_pairs(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float x = a[i], sum = 0;
  for (int k = 0; k < 4096; ++k) {
    float d = b[k] - x;
    sum += d * rsqrtf(d * d + 0.1f);
  }
  out[i] = sum;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 16;
  all_pairs<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
