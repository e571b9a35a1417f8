// Eight lanes share each word.

__global__ void shared_broadcast(float *out, const float *in) {
  __shared__ float s[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[t] = in[i];
  __syncthreads();
  out[i] = s[t / 8];
}

void run(void *out, void *a, void *) {
  shared_broadcast<<<1 << 16, 256>>>((float *)out, (float *)a);
}
