// A tile read by column through an xor swizzle.

__global__ void shared_swizzle(float *out, const float *in) {
  __shared__ float s[1024];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[t / 32 * 32 + (t % 32 ^ t / 32)] = in[i];
  __syncthreads();
  out[i] = s[t % 32 * 32 + (t / 32 ^ t % 32)];
}

void run(void *out, void *a, void *) { shared_swizzle<<<1 << 16, 256>>>((float *)out, (float *)a); }
