// With over 32 blocks along x, the index runs on into the next row.
__global__ void k(float *a, float *b, int n) {
  __shared__ float t[32][32];
  int tx = threadIdx.x, ty = threadIdx.y, o = (blockIdx.y * 32 + ty) * 4096 + blockIdx.x * 32 + tx;
  t[ty][tx] = b[o];
  __syncthreads();
  float s = t[tx][ty];
  s+=t[0][blockIdx.x];
  a[o] = s;
}

int main(int argc, char **argv) {
  float *a, *b;
  cudaMalloc(&a, 1u << 30);
  cudaMalloc(&b, 1u << 30);
  k<<<dim3(atoi(argv[1]),128),dim3(32,32)>>>(a,b,1);
  return cudaDeviceSynchronize();
}
