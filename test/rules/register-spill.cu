// RUN: %expect --no-errors --select=register-spill %s

__global__ void histogram(int *out, const unsigned char *in, int n) { // expect: register-spill
  int counts[256] = {};
  for (int i = 0; i < n; ++i) ++counts[in[i * 32 + threadIdx.x]];
  out[threadIdx.x] = counts[0];
}
__global__ void window(float *a, int n) { // expect: register-spill
  float last[64];
  for (int i = 0; i < n; ++i) last[i] = a[i];
  a[threadIdx.x] = last[0];
}
__global__ void lookup(float *a) { // expect: register-spill note
  float weights[8] = {a[0], a[1], a[2]};
  a[threadIdx.x] = weights[threadIdx.x % 8];
}
__global__ void unrolled(float *a, int n) { // silent
  float sums[64] = {};
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < 64; ++k) sums[k] += a[i + k];
  for (int k = 0; k < 64 && k < n; ++k) a[k] = sums[k];
}
template <int Channels> __global__ void blend(float *a, int n) { // expect: register-spill note
  float sums[Channels] = {};
  for (int k = 0; k < Channels; ++k) sums[k] += a[k * n];
  for (int k = 0; k < Channels; ++k) a[k] = sums[k];
}
template __global__ void blend<512>(float *, int);
__global__ void stash(float *a, int n) { // expect: register-spill note
  float last[128];
  for (int i = 0; i < n; ++i) last[i] = a[i];
  a[blockIdx.x * 1024 + threadIdx.x] = last[0];
}
void run(float *a, int n) { stash<<<4096, 1024>>>(a, n); }
// One finding names both arrays, and the atomics hide their cost.
__global__ void splat(float *image, int width) { // expect: register-spill note
  float across[32], down[32];
  for (int i = 0; i < width; ++i) across[i] = down[i] = image[i];
  for (int y = 0; y < width; ++y)
    for (int x = 0; x < width; ++x) atomicAdd(&image[y * 1024 + x + threadIdx.x], across[x] * down[y]);
}

// Nothing loops over the table, but each of many threads fills it.
__device__ float pick(const float *table, float at) { return table[static_cast<int>(at * 63)]; }
__global__ void shade(float *a) { // expect: register-spill
  const float table[64] = {1, 2, 3, 5, 8};
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = pick(table, a[i]);
}
__global__ void shadeFromStatic(float *a) { // silent
  static const float table[64] = {1, 2, 3, 5, 8};
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = pick(table, a[i]);
}
__global__ void shadeByConstant(float *a) { // silent
  const float table[64] = {1, 2, 3, 5, 8};
  for (int k = 0; k < 4; ++k) a[k * 65536 + threadIdx.x] = pick(table, k * 0.25f);
}
void shadeAll(float *a) {
  shade<<<65536, 256>>>(a);
  shadeFromStatic<<<65536, 256>>>(a);
}
__global__ void keepPositive(float *a) { // expect: register-spill note
  float kept[32] = {};
  int count = 0;
  for (int k = 0; k < 32; ++k)
    if (a[k * 1024 + threadIdx.x] > 0) kept[count++] = k;
  a[threadIdx.x] = kept[3];
}
// ptxas keeps all of these in registers.
__global__ void bounded(float *a, int n) { // silent
  float own[16];
  for (int k = 0; k < min(n, 16); ++k) own[k] = a[k * 1024 + threadIdx.x];
  a[threadIdx.x] = own[3];
}
__global__ void laneCancels(float *a) { // silent
  float own[16];
  for (int k = 0; k < 16; ++k) own[(k * 32 + threadIdx.x % 32) / 32] = a[k * 1024 + threadIdx.x];
  a[threadIdx.x] = own[3];
}
__global__ void ring(float *a, int n) { // silent
  float own[16] = {};
  for (int t = 0; t < n; t += 16)
    for (int k = 0; k < 16; ++k) own[(t + k) & 15] += a[(t + k) * 1024 + threadIdx.x];
  a[threadIdx.x] = own[3];
}
