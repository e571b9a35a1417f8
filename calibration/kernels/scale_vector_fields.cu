// Scales a float4 field by field. The compiler moves it as one vector.
#ifndef BX
#define BX 256
#endif

__global__ void scale_vector_fields(float4 *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i].x *= 0.5f;
  out[i].y *= 0.5f;
  out[i].z *= 0.5f;
  out[i].w *= 0.5f;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 24;
  scale_vector_fields<<<(n + BX - 1) / BX, BX>>>((float4 *)out, n);
}
