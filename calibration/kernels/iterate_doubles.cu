// Bound by double-precision arithmetic.
#ifndef BX
#define BX 256
#endif

__global__ void iterate_doubles(double *out, const double *a, const double *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  double x = a[i];
  for (int k = 0; k < 400; ++k)
    x = x * x * 0.25 + 0.5;
  out[i] = x;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 22;
  iterate_doubles<<<(n + BX - 1) / BX, BX>>>((double *)out, (double *)a, (double *)b, n);
}
