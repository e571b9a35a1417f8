// An odd stride, which has no conflict.

__global__ void shared_stride3(float *out, const float *in) {
  __shared__ float s[768];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[3 * t] = in[i];
  __syncthreads();
  out[i] = s[3 * (255 - t)];
}

void run(void *out, void *a, void *) { shared_stride3<<<1 << 16, 256>>>((float *)out, (float *)a); }
