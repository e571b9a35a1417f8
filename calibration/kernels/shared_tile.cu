// Reads a 32-wide tile by column.

__global__ void shared_tile(float *out, const float *in) {
  __shared__ float tile[32][32];
  int t = threadIdx.y * 32 + threadIdx.x;
  int i = blockIdx.x * 256 + t;
  tile[threadIdx.y][threadIdx.x] = in[i];
  __syncthreads();
  out[i] = tile[threadIdx.x][threadIdx.y];
}

void run(void *out, void *a, void *) {
  shared_tile<<<1 << 16, dim3(32, 8)>>>((float *)out, (float *)a);
}
