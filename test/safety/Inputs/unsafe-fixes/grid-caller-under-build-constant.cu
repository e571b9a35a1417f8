// In another build a second call hands over arrays that overlap.
#ifndef IN_PLACE
#define IN_PLACE 0
#endif

__global__ void shift(int *out, const int *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = in[i] + 1;
}

static void run(int *out, int *in) { shift<<<8, 256>>>(out, in, 1 << 22); }

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, 2 * n * sizeof(int));
  cudaMalloc(&b, 2 * n * sizeof(int));
  run(a, b);
  if (IN_PLACE)
    run(a, a + 2048);
  return cudaDeviceSynchronize();
}
