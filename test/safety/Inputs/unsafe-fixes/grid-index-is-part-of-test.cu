// What is tested stays small, while the index comes near INT_MAX.
__global__ void mark(char *a, int first, int count) {
  for (int i = first + blockIdx.x * blockDim.x + threadIdx.x; i - first < count;
       i += gridDim.x * blockDim.x)
    a[i] = 1;
}

void run(char *a) { mark<<<8, 256>>>(a, 2000000000, 147400000); }
