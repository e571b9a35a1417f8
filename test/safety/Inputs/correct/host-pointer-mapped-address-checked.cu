// The kernel gets the pointer only if the runtime says that the device can reach it.
#include <cstdlib>

__global__ void clear(float *a) { a[threadIdx.x] = 0; }

int main() {
  float *a = static_cast<float *>(malloc(256 * sizeof(float)));
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, a);
  if (attributes.devicePointer) clear<<<1, 256>>>(a);
}
