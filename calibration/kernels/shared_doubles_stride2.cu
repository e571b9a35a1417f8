// Every second double.

__global__ void shared_doubles_stride2(double *out, const double *in) {
  __shared__ double s[512];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[2 * t] = in[i];
  __syncthreads();
  out[i] = s[2 * (255 - t)];
}

void run(void *out, void *a, void *) {
  shared_doubles_stride2<<<1 << 16, 256>>>((double *)out, (double *)a);
}
