// The two views lie one stride apart, so only this grid keeps each element to one thread.
__global__ void damp(float *a, float *b, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    for (int j = 0; j < 2; ++j) {
      float *p = j ? b : a;
      p[i] = p[i] * 0.5f + j;
    }
}

static void run(float *a) { damp<<<8, 256>>>(a, a + 2048, 1 << 24); }
int main() {
  float *a;
  cudaMalloc(&a, sizeof(float) << 25);
  run(a);
}
