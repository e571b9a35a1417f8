// RUN: %expect --no-errors --select=small-block,column-major-access,invalid-launch %s

__global__ void fill(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
__global__ void rows(float *a) {
  for (int x = 0; x < 1024; ++x)
    a[(blockIdx.x * blockDim.x + threadIdx.x) * 1024 + x] = 1; // expect: column-major-access note
}

void leftOver(float *a) {
  fill<<<4096, 16>>>(a);   // expect: small-block note
  rows<<<64, 256>>>(a);    // silent
  fill<<<4096, 2048>>>(a); // expect: invalid-launch
}

void called(float *a) { fill<<<4096, 16>>>(a); }    // expect: small-block
void handedOut(float *a) { fill<<<4096, 16>>>(a); } // expect: small-block
extern "C" void offered(float *a) { fill<<<4096, 16>>>(a); } // expect: small-block
void enrol(void (*)(float *));

struct Step {
  virtual void run(float *a) = 0;
};
struct Fill : Step {
  void run(float *a) override { fill<<<4096, 16>>>(a); } // expect: small-block
};

int main() {
  float *a;
  cudaMalloc(&a, 1 << 26);
  called(a);
  enrol(handedOut);
#ifdef OLD
  leftOver(a);
#endif
}
