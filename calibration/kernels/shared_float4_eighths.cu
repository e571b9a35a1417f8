// Each quarter warp uses the same eight 16-byte elements.

__global__ void shared_float4_eighths(float4 *out, const float4 *in) {
  __shared__ float4 s[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[t % 8] = in[i];
  __syncthreads();
  out[i] = s[t % 8];
}

void run(void *out, void *a, void *) {
  shared_float4_eighths<<<1 << 16, 256>>>((float4 *)out, (float4 *)a);
}
