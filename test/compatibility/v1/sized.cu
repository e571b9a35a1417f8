// The block comes from the config's flags and its compile commands, and `n` from its sizes.
#ifndef FROM_FLAGS
#define FROM_FLAGS 0
#endif
#ifndef FROM_DATABASE
#define FROM_DATABASE 0
#endif

__global__ void fill(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = 0; // NOLINT(strided-access)
}

void sized(float *a, int n) {
  const int threads = 128 + FROM_FLAGS + FROM_DATABASE;
  fill<<<(n + threads - 1) / threads, threads>>>(a, n);
}
