// Every second 16-byte element.

__global__ void shared_float4_stride2(float4 *out, const float4 *in) {
  __shared__ float4 s[512];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[2 * t] = in[i];
  __syncthreads();
  out[i] = s[2 * (255 - t)];
}

void run(void *out, void *a, void *) {
  shared_float4_stride2<<<1 << 16, 256>>>((float4 *)out, (float4 *)a);
}
