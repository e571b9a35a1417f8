// Sixteen bytes a thread.
#ifndef BX
#define BX 256
#endif

__global__ void copy_float4(float4 *out, const float4 *a, const float4 *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i] = a[i];
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  copy_float4<<<(n + BX - 1) / BX, BX>>>((float4 *)out, (float4 *)a, (float4 *)b, n);
}
