// The inner loop is longest in the middle of the outer one, and reads on into the next row.
__global__ void k(float *a, float *b, int n) {
  __shared__ float t[32][32];
  int tx = threadIdx.x, ty = threadIdx.y, o = (blockIdx.y * 32 + ty) * 4096 + blockIdx.x * 32 + tx;
  t[ty][tx] = b[o];
  __syncthreads();
  float s = t[tx][ty];
  for(int p=0;p<8;p++)for(int j=0;j<p*(8-p)*4;j++)s+=t[0][j];
  a[o] = s;
}

int main(int argc, char **argv) {
  float *a, *b;
  cudaMalloc(&a, 1u << 30);
  cudaMalloc(&b, 1u << 30);
  k<<<dim3(128, 128), dim3(32, 32)>>>(a, b, 1);
  return cudaDeviceSynchronize();
}
