// The iteration whose test ends the loop reads the start of the next row.
__global__ void sumRows(float *out, const float *in) {
  __shared__ float tile[128][32];
  for (int i = threadIdx.x; i < 4096; i += 128) tile[i / 32][i % 32] = in[blockIdx.x * 4096 + i];
  __syncthreads();
  float sum = 0;
  for (int c = 0; c < 32; ++c) sum += tile[threadIdx.x][c];
  int j = 0;
  do sum += tile[0][j];
  while (++j <= 32);
  out[blockIdx.x * 128 + threadIdx.x] = sum;
}

void run(float *out, const float *in) { sumRows<<<1024, 128>>>(out, in); }
