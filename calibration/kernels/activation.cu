// Library maths on a stream.
#ifndef BX
#define BX 256
#endif

__global__ void activation(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float x = a[i];
  out[i] = 0.5f * x * (1.0f + tanhf(0.8f * x)) + expf(-x) * sinf(x);
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 25;
  activation<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
