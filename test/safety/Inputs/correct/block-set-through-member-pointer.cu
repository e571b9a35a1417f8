// The block is set through a pointer to a member.
__global__ void scale(int *out, const int *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3 * in[i];
}

struct Shape {
  int threads = 0;
};

int main() {
  const int n = 1 << 22;
  int *a, *b;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  Shape shape;
  int Shape::*member = &Shape::threads;
  shape.*member = 256;
  scale<<<n / 256, shape.threads>>>(a, b, n);
  return cudaDeviceSynchronize();
}
