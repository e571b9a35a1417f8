// In another build both arguments are one array.
#ifdef IN_PLACE
#define REUSE(to, from) to = from
#else
#define REUSE(to, from)
#endif

__global__ void shift(int *out, const int *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = in[i + 2048] + 1;
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  REUSE(b, a);
  shift<<<8, 256>>>(a, b, n - 2048);
  return cudaDeviceSynchronize();
}
