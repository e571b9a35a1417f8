// nvcc takes the bounds of a declaration after the definition, and Clang drops them.
__global__ void increment(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] += 1;
}
__global__ void __launch_bounds__(16) increment(float *a, int n);

void run(float *a, int n) { increment<<<(n + 15) / 16, 16>>>(a, n); }
