// Neighbouring lanes share a 16-byte element.

__global__ void shared_float4_pairs(float4 *out, const float4 *in) {
  __shared__ float4 s[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[t / 2] = in[i];
  __syncthreads();
  out[i] = s[t / 2];
}

void run(void *out, void *a, void *) {
  shared_float4_pairs<<<1 << 16, 256>>>((float4 *)out, (float4 *)a);
}
