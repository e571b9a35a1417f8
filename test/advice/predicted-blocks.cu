// Blocks that only the cost model speaks against. That rests on the card, so it must be named.
// RUN: %expect --no-errors --gpu=h200 %s
// RUN: %lint --gpu=h200 %s | FileCheck %s
// RUN: %lint --gpu=rtx4090 %s | not grep 'cannot start blocks'
// RUN: %lint %s | not grep warning:
#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)
constexpr int kSide = 8192, kCount = kSide * kSide;

__global__ void fill(short *a, int n) { if (X < n) a[X] = 1; }
__global__ void copy(float *out, const float *in) { out[Y * kSide + X] = in[Y * kSide + X]; }
__global__ void add(float *out, const float *in) { out[Y * kSide + X] += in[Y * kSide + X]; }
__global__ void strides(int *a, int n) {
  for (int i = X; i < n; i += blockDim.x * gridDim.x)
    ++a[i];
}
__global__ void columns(float *out, cudaTextureObject_t image) {
  out[Y * kSide + X] = tex2D<float>(image, Y + 0.5f, X + 0.5f);
}
__global__ void window(float *out, const char *in) {
  char counts[16] = {};
  for (int dy = -2; dy <= 2; ++dy)
    if (Y + dy >= 0 && Y + dy < kSide)
      ++counts[in[(Y + dy) * kSide + X]];
  out[Y * kSide + X] = counts[0];
}
__global__ void product(float *out, const float *a, const float *b) {
  float sum = 0;
  for (int k = 0; k < kSide; ++k)
    sum += a[Y * kSide + k] * b[k * kSide + X];
  out[Y * kSide + X] = sum;
}

void run(float *out, float *in, short *shorts, int *counts, char *bytes, cudaTextureObject_t image) {
  const dim3 tiles(kSide / 16, kSide / 16), tile(16, 16);
  // CHECK: :[[#@LINE+1]]:{{.*}} does so little that the GPU cannot start blocks fast enough
  fill<<<kCount / 256, 256>>>(shorts, kCount); // expect: small-block; advice: 512
  // CHECK: :[[#@LINE+1]]:{{.*}} each read and write a part of one 128-byte line
  add<<<tiles, tile>>>(out, in);  // expect: narrow-block
  copy<<<tiles, tile>>>(out, in); // expect: narrow-block note
  // CHECK: :[[#@LINE+1]]:{{.*}} holds only 2 blocks of 1024 threads
  copy<<<dim3(kSide / 32, kSide / 32), dim3(32, 32)>>>(out, in); // expect: low-occupancy
  // CHECK: :[[#@LINE+1]]:{{.*}} too few to hide the latency of memory; launch 1056 or more
  strides<<<264, 256>>>(counts, kCount); // expect: small-grid
  // CHECK: :[[#@LINE+1]]:{{.*}} more passes through L1
  product<<<tiles, tile>>>(out, in, in); // expect: narrow-block

  // A texture lies in tiles, which a square block suits.
  columns<<<tiles, tile>>>(out, image); // expect: narrow-block note; advice: none
  // The first rows of a window lie outside the image, and must not stand for all.
  window<<<tiles, tile>>>(out, bytes); // expect: narrow-block note
}
