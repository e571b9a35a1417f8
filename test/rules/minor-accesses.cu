// RUN: %expect %ignore-hazards --no-errors %s

#define I int(blockIdx.x * blockDim.x + threadIdx.x)

__global__ void hashed(unsigned *out, const unsigned *a, int n) {
  unsigned hash = 0;
  for (int k = 0; k < n; ++k) {
    hash += a[8 * (k * n + I)]; // expect: strided-access note
    for (int round = 0; round < 1000; ++round)
      hash = hash << 5 ^ hash >> 3;
  }
  out[I] = hash;
}

__global__ void sameIndex(float *a, float *b, int n) {
  for (int k = 0; k < n; ++k) {
    a[8 * (k * n + I)] = 0; // expect: strided-access
    b[8 * (k * n + I)] = 0; // expect: strided-access note
  }
}

__global__ void sameStride(float *a, int n) {
  a[8 * I] = 0;          // expect: strided-access
  a[8 * I + 64 * n] = 0; // expect: strided-access note
}

// Each takes a tenth of the time.
__global__ void many(float *a, float *b, float *c, float *d, float *e, int n) {
  for (int k = 0; k < n; ++k) {
    a[8 * (k * n + I)] = 0;     // expect: strided-access
    b[8 * (k * n + I) + 1] = 0; // expect: strided-access
    c[8 * (k * n + I) + 2] = 0; // expect: strided-access
    d[8 * (k * n + I) + 3] = 0; // expect: strided-access
    for (int j = 0; j < 48; ++j)
      e[j * n + I] = 0;
  }
}

void run(unsigned *out, float *a, float *b, float *c, float *d, float *e, int n) {
  hashed<<<1024, 256>>>(out, out, n);
  sameIndex<<<1024, 256>>>(a, b, n);
  sameStride<<<1024, 256>>>(a, n);
  many<<<1024, 256>>>(a, b, c, d, e, n);
}
