// Some blocks in the middle of the grid index past the end of a row.
__global__ void flip(int *out, const int *in) {
  __shared__ int tile[32][32];
  int x = threadIdx.x, y = threadIdx.y, i = blockIdx.x * 1024 + y * 32 + x;
  tile[y][x] = in[i];
  __syncthreads();
  out[i] = tile[x % 31][y + blockIdx.x % 13 / 12];
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  flip<<<n / 1024, dim3(32, 32)>>>(a, b);
  return cudaDeviceSynchronize();
}
