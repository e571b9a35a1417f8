// Another compiler evaluates the second argument first.

__device__ int take(int &value) {
  const int old = value;
  value = threadIdx.x;
  return old;
}
__device__ int first(int a, int) { return a; }

__global__ void add(int *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = 1;
  const int step = first(take(value), take(value));
  if (i < n) a[i] += step;
}

void run(int *a) { add<<<(1 << 22) / 16, 16>>>(a, 1 << 22); }
