// The kernel's own bound leaves room under UINT_MAX for this stride, and for no longer one.
__global__ void mark(char *a, unsigned n) {
  if (n > 4294967295u - 16384) return;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    a[i] = 1;
}

void run(char *a, unsigned n) { mark<<<1024, 16>>>(a, n); }
