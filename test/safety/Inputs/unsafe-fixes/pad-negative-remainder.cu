// Between the first iteration and the last, the column is negative.
__global__ void sumRows(float *out, const float *in) {
  __shared__ float tile[128][32];
  for (int i = threadIdx.x; i < 4096; i += 128) tile[i / 32][i % 32] = in[blockIdx.x * 4096 + i];
  __syncthreads();
  float sum = 0;
  for (int c = 0; c < 32; ++c) sum += tile[threadIdx.x][c];
  for (int j = 0; j < 33; ++j) sum += tile[1][j * (j - 31) % 32];
  out[blockIdx.x * 128 + threadIdx.x] = sum;
}

void run(float *out, const float *in) { sumRows<<<1024, 128>>>(out, in); }
