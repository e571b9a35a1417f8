// What nvcc accepts and Clang does not, and API that newer toolkits removed.
// RUN: %expect --no-errors --select=bank-conflict %s
#include <vector>

texture<float, 2, cudaReadModeElementType> image;
template <class T> struct Box;
template <class T> int operator<<(int, const Box<T> &);
template <class T> struct Box {
  friend int operator<< <T>(int, const Box<T> &);
};
std::vector<std::vector<std::vector<int>> > nested;

__global__ void declared(float *a);
void declared(float *a) { a[2 * threadIdx.x] = 0; } // sectors: 8

float hostOnly(float x) { return x; }
__device__ float helper(float x) {
  __shared__ float scratch[64];
  asm("add.f32 %0, %0, %0;" : "+f"(x));
  return scratch[2 * threadIdx.x] + __shfl_down(x, 1); // wavefronts: 2
}
template <class T> __global__ void old(T *a) {
  register int i = threadIdx.x;
  a[4 * i] = tex2D(image, i, 0) + helper(hostOnly(1)); // sectors: 16
}

void run(float *a) {
  declared << <8, 64 >> > (a);             // block: 64
  old<float> << < 8, max(96, 3) >> >(a);   // block: 96
  declared<<<(8 >> 1), 128>> >(a);         // block: 128
  cudaThreadSynchronize();
}
