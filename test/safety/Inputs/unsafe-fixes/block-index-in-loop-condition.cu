// The test that ends the loop adds the thread's index.

__global__ void add(int *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int step = 0;
  while ((step += threadIdx.x, false)) {}
  if (i < n) a[i] += step;
}

void run(int *a) { add<<<(1 << 22) / 16, 16>>>(a, 1 << 22); }
