// RUN: %expect %ignore-hazards --no-errors %s
// RUN: %lint %s | FileCheck %s

#define I int(blockIdx.x * blockDim.x + threadIdx.x)
struct Body {
  float x, y, z, mass;
};

__global__ void caught(float *a, float *b, float *c, Body *bodies, unsigned char *rgba, int n) {
  // CHECK: :[[#@LINE+1]]:3: warning: adjacent lanes are 16 bytes apart: this store takes 16 sectors a warp where 4 would do, and uses 128 of 512 bytes moved;
  a[4 * I] = 0;                // expect: strided-access
  b[2 * I] = 0;                // expect: strided-access note
  bodies[I].mass = 0;          // expect: strided-access
  rgba[4 * I + 3] = 255;       // expect: strided-access
  c[I % n * n + I / n] = 0;    // expect: strided-access
}

__global__ void neighbours(Body *bodies, unsigned char *rgb, float3 *points, float *four, int n) {
  const Body &b = bodies[I];
  float sum = b.x + b.y + b.z + b.mass;                // silent
  sum += rgb[3 * I] + rgb[3 * I + 1] + rgb[3 * I + 2]; // silent
  points[I] = make_float3(sum, sum, sum);              // silent
  for (int k = 0; k < 4; ++k) {
    if (4 * I + k >= n)
      break;
    four[4 * I + k] = 0; // silent
  }
}

__global__ void notKnown(float *a, float *b, float *c, const int *index, int stride, int w, int heads) {
  a[I * stride] = 0;  // expect: strided-access note
  b[index[I]] = 0;    // silent
  const int size = w / heads;
  c[I / size * w + I % size] = 0; // silent
}

__global__ void cheap(float *a, float *b, float *c, const float *flags) {
  if (threadIdx.x % 32 == 0)
    a[I] = b[blockIdx.x]; // silent
  if (threadIdx.x < 8)
    b[64 * I] = 0; // expect: strided-access note
  if (flags[I] == 1)
    c[64 * I] = 0; // expect: strided-access note
}

void run(float *a, Body *bodies, unsigned char *bytes, float3 *points, int *index, int n, int m, int h) {
  caught<<<n, 256>>>(a, a, a, bodies, bytes, n);
  neighbours<<<n, 256>>>(bodies, bytes, points, a, n);
  notKnown<<<n, 256>>>(a, a, a, index, n, m, h);
  cheap<<<n, 256>>>(a, a, a, a);
}

__global__ void result(float *out, const float *in, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += in[k * n + I];
  out[64 * I] = sum; // expect: strided-access note
}
__global__ void reread(int *a, int most) {
  a[64 * I] = I;        // expect: strided-access
  if (a[64 * I] > most) // expect: strided-access note
    printf("too large");
}
__global__ void masks(long long *mask, int *image, int n, int stride) {
  // CHECK: :[[#@LINE+2]]:{{.*}} [[#%u,BYTES:]] bytes apart
  // CHECK-SAME: (assuming n / 64 = [[#div(BYTES, 8)]])
  mask[I * (n / 64) + blockIdx.y] = 1; // expect: strided-access
  int x = I % n, phase = I / n;
  int at = x * stride + phase % stride + (phase / stride) * stride * stride * n;
  image[at] = 1; // expect: strided-access note
}
void minor(float *a, int *b, long long *mask, int n, int stride) {
  result<<<n, 256>>>(a, a, n);
  reread<<<n, 256>>>(b, n);
  masks<<<dim3(n, 4), 256>>>(mask, b, n, stride);
}

// The caches absorb short records, and loads better than stores.
template <int N> __global__ void readRecord(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < N; ++k)
    sum += in[N * I + k]; // silent
  out[I] = sum;
}
__global__ void readLongRecord(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 16; ++k)
    sum += in[16 * I + k]; // expect: strided-access
  out[I] = sum;
}
__global__ void writeRecord(float *out, const float *in) {
  for (int k = 0; k < 8; ++k)
    // CHECK: :[[#@LINE+2]]:{{.*}} each lane takes a record of 32 bytes piece by piece
    // CHECK: one array for each field is predicted to be {{[3-9]}}{{.*}}x faster
    out[8 * I + k] = in[I] * k; // expect: strided-access
}
__global__ void column(float *factors, const float *a, int size, int t) {
  if (I < size - 1 - t)
    factors[I] = a[size * (I + t + 1) + t]; // expect: strided-access
}
void records(float *out, float *in, int size, int t) {
  readRecord<3><<<1 << 15, 256>>>(out, in);
  readRecord<8><<<1 << 15, 256>>>(out, in);
  readLongRecord<<<1 << 15, 256>>>(out, in);
  writeRecord<<<1 << 15, 256>>>(out, in);
  column<<<(size + 255) / 256, 256>>>(out, in, size, t);
}
