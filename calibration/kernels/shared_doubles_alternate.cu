// Lanes two apart share a double.

__global__ void shared_doubles_alternate(double *out, const double *in) {
  __shared__ double s[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[t] = in[i];
  __syncthreads();
  out[i] = s[t / 4 * 2 + t % 2];
}

void run(void *out, void *a, void *) {
  shared_doubles_alternate<<<1 << 16, 256>>>((double *)out, (double *)a);
}
