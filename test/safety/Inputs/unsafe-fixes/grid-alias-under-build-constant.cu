// In another build the arrays overlap.
#ifndef IN_PLACE
#define IN_PLACE 0
#endif

__global__ void shift(int *out, const int *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = in[i] + 1;
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, 2 * n * sizeof(int));
  cudaMalloc(&b, 2 * n * sizeof(int));
  if (IN_PLACE)
    b = a + 2048;
  shift<<<8, 256>>>(a, b, n);
  return cudaDeviceSynchronize();
}
