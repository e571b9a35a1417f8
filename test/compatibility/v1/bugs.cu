// Launches that fail, or give wrong results.
#include <cuda_runtime.h>

__global__ void scale(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] *= 2;
}

__global__ void invert(float *image, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    image[y * w + x] = 1 - image[y * w + x];
}

__global__ void zero(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    a[i] = 0;
}

__global__ void negate(float *a, size_t n) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = -a[i];
}

namespace rows {
template <class T> __global__ void total(T *out, const T *in) {
  extern __shared__ float sums[];
  sums[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = sums[0];
}
} // namespace rows

cudaError_t bugs(float *a, float *b, size_t many) {
  const int n = 1000000;
  scale<<<(n + 2047) / 2048, 2048>>>(a, n);
  scale<<<256, (n + 255) / 256>>>(a, n);
  scale<<<n / 256, 256>>>(a, n);
  scale<<<(n * sizeof(float) + 255) / 256, 256>>>(a, n);
  const dim3 patch = (32, 8);
  invert<<<dim3(20, 60), patch>>>(a, 640, 480);
  invert<<<640 * 480 / 256, 256>>>(a, 640, 480);
  zero<<<(n + 255) / 256, 256>>>(a, n);
  negate<<<(many + 255) / 256, 256>>>(a, many);
  rows::total<<<4096, 256, 256>>>(b, a);
  rows::total<<<4096, 192, 192 * sizeof(float)>>>(b, a);
  return cudaGetLastError();
}

cudaError_t frozen(float *a, int n) {
  static int blocks = (n + 255) / 256;
  scale<<<blocks, 256>>>(a, n);
  return cudaGetLastError();
}
