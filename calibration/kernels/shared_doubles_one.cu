// All lanes use one double.

__global__ void shared_doubles_one(double *out, const double *in) {
  __shared__ double s[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[t / 32] = in[i];
  __syncthreads();
  out[i] = s[t / 32];
}

void run(void *out, void *a, void *) {
  shared_doubles_one<<<1 << 16, 256>>>((double *)out, (double *)a);
}
