// make_unique calls the constructor with a size that grid.y cannot hold.
#include <memory>
#include <vector>
__global__ void k(float *a, float *b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < 16) a[x * 16 + y] = b[x * 16 + y];
}
struct Table {
  Table(float *a, float *b, int n) { k<<<dim3((n + 15) / 16, 1), dim3(16, 16)>>>(a, b, n); }
};
int main(int argc, char **argv) {
  float *a, *b;
  cudaMalloc(&a, 1u << 30);
  cudaMalloc(&b, 1u << 30);
  Table small(a, b, 1 << 19);
  auto large = std::make_unique<Table>(a, b, 1 << 22);
  return cudaDeviceSynchronize();
}
