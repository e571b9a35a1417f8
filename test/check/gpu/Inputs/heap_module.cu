// Allocates on the device heap, for a kernel in a module that does not.
#include "include/subject.cuh"

__global__ void allocate(void **address) { *address = malloc(4096); }

float *allocateOnHeap() {
  void **slot = zeros<void *>();
  float *address;
  allocate<<<1, 1>>>(slot);
  OK(cudaMemcpy(&address, slot, sizeof address, cudaMemcpyDeviceToHost));
  return address;
}
