// Adjacent 16-byte elements.

__global__ void shared_float4(float4 *out, const float4 *in) {
  __shared__ float4 s[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[t] = in[i];
  __syncthreads();
  out[i] = s[255 - t];
}

void run(void *out, void *a, void *) {
  shared_float4<<<1 << 16, 256>>>((float4 *)out, (float4 *)a);
}
