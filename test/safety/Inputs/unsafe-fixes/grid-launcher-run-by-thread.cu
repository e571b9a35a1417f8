// The second call has two iterations for each element, and only this stride gives both to one thread.
#include <thread>
__global__ void k(float *a, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x, stride = blockDim.x * gridDim.x;
  for (int i = tid; i < n; i += stride) a[i % (1 << 24)] += 1;
}
static void run(float *a, int n) { k<<<262144, 64>>>(a, n); }
int main() {
  const int n = 1 << 24;
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  cudaMemset(a, 0, n * sizeof(float));
  run(a, n);
  std::thread(run, a, 2 * n).join();
  return cudaDeviceSynchronize();
}
