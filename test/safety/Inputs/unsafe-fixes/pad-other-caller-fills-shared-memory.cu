// Another file's call takes all the shared memory that is left.
__global__ void k(float *a, float *b, int n) {
  __shared__ float t[32][32];
  int tx = threadIdx.x, ty = threadIdx.y, o = (blockIdx.y * 32 + ty) * 4096 + blockIdx.x * 32 + tx;
  t[ty][tx] = b[o];
  __syncthreads();
  float s = t[tx][ty];
  a[o] = s;
}
void run(float *a, float *b, int bytes) { k<<<dim3(128, 128), dim3(32, 32), bytes>>>(a, b, 1); }
void elsewhere(float *a, float *b); // calls run(a, b, 45056)
int main(int argc, char **argv) {
  float *a, *b;
  cudaMalloc(&a, 1u << 30);
  cudaMalloc(&b, 1u << 30);
  run(a, b, 0);
  elsewhere(a, b);
  return cudaDeviceSynchronize();
}
