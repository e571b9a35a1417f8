// A streaming kernel on doubles.
#ifndef BX
#define BX 256
#endif

__global__ void add_doubles(double *out, const double *a, const double *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i] = a[i] + b[i];
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 25;
  add_doubles<<<(n + BX - 1) / BX, BX>>>((double *)out, (double *)a, (double *)b, n);
}
