// A few long rows, each summed by a block of any size in dynamic shared memory.
#include <vector>

__global__ void rowSums(float *sums, const float *a, int columns) {
  extern __shared__ float parts[];
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    sum += a[blockIdx.x * columns + i];
  parts[threadIdx.x] = sum;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      parts[threadIdx.x] += parts[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    sums[blockIdx.x] = parts[0];
}

int main() {
  const int rows = 100, columns = 100000;
  std::vector<float> host(rows * columns);
  for (size_t i = 0; i < host.size(); ++i)
    host[i] = 1.0f / (1 + i % 977);
  float *a, *sums;
  cudaMalloc(&a, rows * columns * sizeof(float));
  cudaMalloc(&sums, rows * sizeof(float));
  cudaMemcpy(a, host.data(), rows * columns * sizeof(float), cudaMemcpyHostToDevice);
  rowSums<<<rows, 128, 128 * sizeof(float)>>>(sums, a, columns);
  return cudaDeviceSynchronize();
}
