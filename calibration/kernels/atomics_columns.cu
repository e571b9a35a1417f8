// Each element of a matrix is added to the sum of its column.
#ifndef BX
#define BX 32
#define BY 8
#endif

__global__ void atomics_columns(float *out, const float *a, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n)
    return;
  atomicAdd(&out[x], a[y * n + x]);
}

void run(void *out, void *a, void *b) {
  const int n = 4096;
  atomics_columns<<<dim3((n + BX - 1) / BX, (n + BY - 1) / BY), dim3(BX, BY)>>>((float *)out,
                                                                                (float *)a, n);
}
