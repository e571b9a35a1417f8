// The config's override covers this file.
#ifndef FROM_OVERRIDE
#define FROM_OVERRIDE 0
#endif

struct Wide {
  float values[8];
};

__global__ void first(Wide *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i].values[0] = 0; // NOLINT(bank-conflict)
}

void naive(Wide *a, int n) {
  const int threads = 200 + FROM_OVERRIDE;
  first<<<(n + threads - 1) / threads, threads>>>(a, n);
  first<<<n / 256, 256>>>(a, n);
}
