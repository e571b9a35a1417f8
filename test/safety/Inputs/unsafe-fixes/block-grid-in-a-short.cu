// A smaller block needs more blocks than the type of their number holds.
__global__ void iterate(float *a, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = a[i];
  for (int k = 0; k < 256; ++k) x = x * x + 0.25f;
  a[i] = x;
}

void run(float *a, unsigned n) {
  const unsigned threads = 545;
  const unsigned short blocks = (n + threads - 1) / threads;
  iterate<<<blocks, threads>>>(a, n);
}
