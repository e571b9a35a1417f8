// One flagged launch that changes all of 1 GiB in place: the most there is to save and restore.
#include <cstdio>

__global__ void halve(float *data, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    data[i] = 0.5f * data[i] + 1;
}

int main() {
  const int count = 1 << 28, block = 16;
  float *data = nullptr, last = 0;
  cudaMalloc(&data, count * sizeof(float));
  cudaMemset(data, 0, count * sizeof(float));
  halve<<<(count + block - 1) / block, block>>>(data, count);
  cudaMemcpy(&last, data + count - 1, sizeof last, cudaMemcpyDeviceToHost);
  printf("result: %s\n", last == 1 ? "right" : "wrong");
  return last != 1;
}
