// Reads a padded tile by column.

__global__ void shared_tile_padded(float *out, const float *in) {
  __shared__ float tile[32][33];
  int t = threadIdx.y * 32 + threadIdx.x;
  int i = blockIdx.x * 256 + t;
  tile[threadIdx.y][threadIdx.x] = in[i];
  __syncthreads();
  out[i] = tile[threadIdx.x][threadIdx.y];
}

void run(void *out, void *a, void *) {
  shared_tile_padded<<<1 << 16, dim3(32, 8)>>>((float *)out, (float *)a);
}
