// Both half warps use the same 16 doubles.

__global__ void shared_doubles_halves(double *out, const double *in) {
  __shared__ double s[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[t % 16] = in[i];
  __syncthreads();
  out[i] = s[t % 16];
}

void run(void *out, void *a, void *) {
  shared_doubles_halves<<<1 << 16, 256>>>((double *)out, (double *)a);
}
