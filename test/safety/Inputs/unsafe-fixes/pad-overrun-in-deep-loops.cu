// Only the last iteration of all the loops together leaves the row.
__global__ void sumDeep(float *out, const float *in) {
  __shared__ float tile[128][32];
  for (int i = threadIdx.x; i < 4096; i += 128) tile[i >> 5][i & 31] = in[blockIdx.x * 4096 + i];
  __syncthreads();
  float total = 0;
  for (int pass = 0; pass < 512; ++pass)
    for (int c = 0; c < 32; ++c) total += tile[threadIdx.x][c] * pass;
  for (int a = 0; a < 3; ++a)
    for (int b = 0; b < 3; ++b)
      for (int c = 0; c < 3; ++c)
        for (int d = 0; d < 3; ++d)
          for (int e = 0; e < 3; ++e)
            for (int f = 0; f < 3; ++f)
              for (int g = 0; g < 3; ++g) total += tile[0][18 + a + b + c + d + e + f + g];
  out[blockIdx.x * 128 + threadIdx.x] = total;
}

void run(float *out, const float *in) { sumDeep<<<1024, 128>>>(out, in); }
