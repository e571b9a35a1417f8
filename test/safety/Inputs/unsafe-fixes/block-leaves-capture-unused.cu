// A literal block would leave the capture of `threads` unused.
__global__ void clear(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}

int main() {
  const int n = 1 << 22;
  int *a, threads = 16;
  cudaMalloc(&a, n * sizeof(int));
  [threads, a] { clear<<<n / threads, threads>>>(a, n); }();
  return threads;
}
