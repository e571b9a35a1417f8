// The longer tile pushes the aligned array past 48 KiB.
__global__ void flip(int *out, const int *in) {
  __shared__ int tile[32][32];
  __shared__ __align__(1024) int other[11200];
  int x = threadIdx.x, y = threadIdx.y, i = blockIdx.x * 1024 + y * 32 + x;
  tile[y][x] = in[i];
  other[y * 33 + x] = in[i];
  __syncthreads();
  out[i] = tile[x][y] + other[x * 33 + y];
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  flip<<<n / 1024, dim3(32, 32)>>>(a, b);
  return cudaDeviceSynchronize();
}
