// All lanes use one 16-byte element.

__global__ void shared_float4_one(float4 *out, const float4 *in) {
  __shared__ float4 s[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[t / 32] = in[i];
  __syncthreads();
  out[i] = s[t / 32];
}

void run(void *out, void *a, void *) {
  shared_float4_one<<<1 << 16, 256>>>((float4 *)out, (float4 *)a);
}
