// plugin.cpp calls the launcher with a size that grid.y cannot hold, and main never calls that file.
__global__ void k(float *a, float *b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < 16) a[x * 16 + y] = b[x * 16 + y];
}
void run(float *a, float *b, int n) { k<<<dim3((n + 15) / 16, 1), dim3(16, 16)>>>(a, b, n); }
int main(int argc, char **argv) {
  float *a, *b;
  cudaMalloc(&a, 1u << 30);
  cudaMalloc(&b, 1u << 30);
  run(a, b, 1 << 19);
  return cudaDeviceSynchronize();
}
