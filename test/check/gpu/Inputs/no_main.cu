__global__ void gather(double *out, const double *in, const int *order, float gain, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = gain * in[order[i]];
}

void launchGather(double *out, const double *in, const int *order, float gain, int n) {
  gather<<<(n + 7) / 8, 8>>>(out, in, order, gain, n);
}
