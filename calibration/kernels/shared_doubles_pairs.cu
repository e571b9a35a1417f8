// Neighbouring lanes share a double.

__global__ void shared_doubles_pairs(double *out, const double *in) {
  __shared__ double s[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[t / 2] = in[i];
  __syncthreads();
  out[i] = s[t / 2];
}

void run(void *out, void *a, void *) {
  shared_doubles_pairs<<<1 << 16, 256>>>((double *)out, (double *)a);
}
