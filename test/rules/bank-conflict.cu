// RUN: %expect %ignore-hazards --ignore=shared-memory-overrun --no-errors %s
// RUN: %lint %s | FileCheck %s

__global__ void tiles(float *out) {
  __shared__ float plain[32][32], padded[32][33];
  const int x = threadIdx.x, y = threadIdx.y;
  // CHECK: :[[#@LINE+1]]:15: warning: 32-way bank conflict: this shared load takes 32 wavefronts where 1 would do; lanes are 32 elements apart, so pad each row to 33
  float sum = plain[x][y];  // expect: bank-conflict; wavefronts: 32
  sum += padded[x][y];      // silent; wavefronts: 1
  sum += plain[y][0];       // silent; wavefronts: 1
  sum += plain[x][y ^ x];   // silent; wavefronts: 1
  out[x] = sum;
}

template <class T> struct Dynamic {
  __device__ operator T *() {
    extern __shared__ int memory[];
    return (T *)memory;
  }
};

__global__ void reduce(float *out) {
  float *s = Dynamic<float>();
  const unsigned t = threadIdx.x;
  for (unsigned step = 1; step < blockDim.x; step *= 2)
    if (2 * step * t < blockDim.x)
      s[2 * step * t] += s[2 * step * t + step]; // expect: bank-conflict
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1)
    if (t < half)
      s[t] += s[t + half]; // silent
}

__global__ void widths(int n) {
  __shared__ double doubles[1024];
  __shared__ float4 vectors[256];
  __shared__ float a[2048], b[2048], c[2048], d[2048];
  const int t = threadIdx.x;
  doubles[t] = 0;     // silent; wavefronts: 2
  doubles[4 * t] = 0; // expect: bank-conflict; wavefronts: 8
  vectors[t].x = vectors[t].y = vectors[t].z = vectors[t].w = 0; // silent
  a[2 * t] = 0; // expect: bank-conflict note
  b[n * t] = 0; // silent
  for (int k = 0; k < 4; ++k)
    c[4 * t + k] = 0; // expect: bank-conflict note
  // CHECK: :[[#@LINE+1]]:3: warning: 4-way bank conflict: this shared store takes 4 wavefronts where 1
  d[t % 4 * 512 + t / 4] = 0; // expect: bank-conflict
}

void run(float *out, int n) {
  tiles<<<n, dim3(32, 32)>>>(out);
  reduce<<<n, 256, 1024>>>(out);
  widths<<<n, 256>>>(n);
}

__global__ void transposedStores(const float4 *in) {
  __shared__ float tile[32 * 32];
  const float4 value = in[threadIdx.x];
  tile[threadIdx.x * 32] = value.x;     // expect: bank-conflict
  tile[threadIdx.x * 32 + 5] = value.y; // expect: bank-conflict note
}
__global__ void epilogue(const float *in) {
  __shared__ float sums[32 * 32];
  float sum = 0;
  for (int k = 0; k < 4096; ++k)
    sum += in[k * 32 + threadIdx.x];
  sums[threadIdx.x * 32] = sum; // expect: bank-conflict note
}
void minorCosts(float *a) {
  transposedStores<<<4096, 32>>>(reinterpret_cast<float4 *>(a));
  epilogue<<<4096, 32>>>(a);
}
