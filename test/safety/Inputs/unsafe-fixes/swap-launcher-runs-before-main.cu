// An initialiser calls the launcher with a size that grid.y cannot hold.
__global__ void k(float *a, float *b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < 16) a[x * 16 + y] = b[x * 16 + y];
}
__managed__ float A[1 << 26], B[1 << 26];
static int run(float *a, float *b, int n) { k<<<dim3((n + 15) / 16, 1), dim3(16, 16)>>>(a, b, n); return 0; }
static int warm = run(A, B, 1 << 22);
int main(int argc, char **argv) {
  float *a, *b;
  cudaMalloc(&a, 1u << 30);
  cudaMalloc(&b, 1u << 30);
  run(a, b, 1 << 19);
  return cudaDeviceSynchronize();
}
