// Fills the parts of a report that the other files leave empty.
#include "absent.h"

struct Image {
  float *pixels;
  int width;
};

__global__ void elsewhere(float *a);

__global__ void neverLaunched(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

__global__ void paint(Image image) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < image.width)
    image.pixels[x] = 1;
}

cudaError_t gaps(Image image, int blocks, int threads) {
  elsewhere<<<4096, 256>>>(image.pixels);
  paint<<<blocks, threads>>>(image);
  return cudaGetLastError();
}

Undeclared broken();
