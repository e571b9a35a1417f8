// Mistakes in the code around a launch.
#include <ctime>
#include <cuda_runtime.h>

__global__ void step(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

long timed(float *a) {
  const clock_t start = clock();
  step<<<4096, 256>>>(a);
  return clock() - start;
}

cudaError_t stepwise(float *a, float *host) {
  for (int t = 0; t < 100000; ++t) {
    step<<<4, 256>>>(a);
    cudaMemcpy(host, a, sizeof(float), cudaMemcpyDeviceToHost);
  }
  return cudaGetLastError();
}

cudaError_t streamed(float *a, const float *host, cudaStream_t stream) {
  cudaMemcpyAsync(a, host, 4096 * 256 * sizeof(float), cudaMemcpyHostToDevice, stream);
  step<<<4096, 256>>>(a);
  return cudaGetLastError();
}
