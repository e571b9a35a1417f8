// Another build calls the `mark` that reads the thread index.
namespace plain {
__device__ int mark(int value) { return value; }
}
namespace traced {
__device__ int mark(int value) { return value + threadIdx.x; }
}
#ifdef TRACE
using namespace traced;
#else
using namespace plain;
#endif

__global__ void scale(int *out, const int *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = mark(in[i]);
}

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  scale<<<(n + 15) / 16, 16>>>(a, b, n);
  return cudaDeviceSynchronize();
}
