// The test that ends the loop halves the block once more.
__global__ void clear(float *a) { a[threadIdx.x] = 0; }

void run(float *a) {
  int threads = 4096;
  while ((threads >>= 1) > 1024) {}
  clear<<<1, threads>>>(a);
}
