// In the last chunk, only this stride stays under INT_MAX.
__global__ void mark(char *a, int begin, int end) {
  for (int i = begin + blockIdx.x * blockDim.x + threadIdx.x; i < end; i += gridDim.x * blockDim.x)
    a[i] = 1;
}

int main() {
  char *a;
  const long long total = 2147400000, chunk = 1 << 26;
  cudaMalloc(&a, total);
  for (long long at = 0; at < total; at += chunk)
    mark<<<8, 256>>>(a, at, at + chunk < total ? at + chunk : total);
}
