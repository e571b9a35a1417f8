// Variables whose addresses only device code ever takes, so the host's calls do not show them.
#include "include/subject.cuh"

__device__ float plain[1024];
__managed__ float managed[1100];

__global__ void locate(float **address, bool isPlain) { *address = isPlain ? plain : managed; }

float *addressOfVariable(const char *kind) {
  float **slot = zeros<float *>(), *address;
  locate<<<1, 1>>>(slot, std::string(kind) == "device");
  OK(cudaMemcpy(&address, slot, sizeof address, cudaMemcpyDeviceToHost));
  return address;
}
