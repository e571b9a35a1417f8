// The file that defines `finish` may call `run` with arrays that overlap.
__global__ void shift(int *out, const int *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = in[i] + 1;
}

void run(int *out, const int *in) { shift<<<8, 256>>>(out, in, 4000000); }
void finish(int *);

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  run(a, b);
  finish(a);
  return cudaDeviceSynchronize();
}
