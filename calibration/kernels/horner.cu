// About as much arithmetic as memory time.
#ifndef BX
#define BX 256
#endif

__global__ void horner(float *out, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float x = a[i], sum = 0;
  for (int k = 0; k < 96; ++k)
    sum = sum * x + 0.25f;
  out[i] = sum;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 25;
  horner<<<(n + BX - 1) / BX, BX>>>((float *)out, (float *)a, (float *)b, n);
}
