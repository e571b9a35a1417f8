#include <cstdio>

__global__ void grow(void **slots) { slots[threadIdx.x] = malloc(16); }

int main() {
  void **slots;
  cudaMalloc(&slots, 8 * sizeof(void *));
  grow<<<1, 8>>>(slots); // site: heap
  puts(cudaDeviceSynchronize() == cudaSuccess ? "result: right" : "result: wrong");
}
