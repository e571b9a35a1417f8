// Adjacent doubles.

__global__ void shared_doubles(double *out, const double *in) {
  __shared__ double s[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[t] = in[i];
  __syncthreads();
  out[i] = s[255 - t];
}

void run(void *out, void *a, void *) {
  shared_doubles<<<1 << 16, 256>>>((double *)out, (double *)a);
}
