// RUN: %expect %ignore-hazards --no-errors %s
// RUN: %lint --notes %s | FileCheck %s

#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)

__global__ void swapped(float *a, int h) {
  // CHECK: :[[#@LINE+1]]:3: warning: adjacent lanes are a row (4096 bytes) apart while threadIdx.y walks along it: this store takes 32 sectors a warp where 4 would do, and uses 128 of 1024 bytes moved; swap the roles of threadIdx.x and threadIdx.y
  a[X * h + Y] = 0; // expect: column-major-access
}

__global__ void transpose(float *out, const float *in, int n) {
  // CHECK: :[[#@LINE+1]]:3: warning: {{.*}} pass this one through a shared tile (assuming n = {{[0-9]+}})
  out[X * n + Y] = in[Y * n + X]; // expect: column-major-access
}

__device__ float fetch(const float *p) {
  // CHECK: :[[#@LINE+1]]:10: warning: {{.*}} while a loop walks along it
  return *p; // expect: column-major-access
}

__global__ void rows(float *out, const float *in, int n) {
  const float *row = in + X * n;
  for (int k = 0; k < n; ++k)
    // CHECK: :[[#@LINE+1]]:15: note: reached through this call
    out[X] += fetch(row++); // silent
}

__global__ void quiet(float *a, const float *b, int n) {
  for (int k = 0; k < n; ++k)
    a[k * n + X] += b[Y * n + k]; // silent
  for (int c = 0; c < 3; ++c)
    a[X * 3 + c] = 0; // silent
}

__global__ void neverLaunched(float *a, int n) {
  // CHECK: :[[#@LINE+1]]:3: note: {{.*}} (assuming a block of 32x8, as no launch was found;
  a[X * n + Y] = 0; // expect: column-major-access note
}

__global__ void anyWidth(float *a, int n) {
  for (int k = 0; k < n; ++k)
    a[X * n + k] = 0; // expect: column-major-access
}

__global__ void anyShape(float *a, int n) { a[X * n + Y] = 0; } // expect: column-major-access note

__global__ void pool(float *out, const float *in, int w, int step, int size) {
  for (int dy = 0; dy < size; ++dy)
    for (int dx = 0; dx < size; ++dx)
      out[X] += in[(Y * step + dy) * w + X * step + dx]; // expect: column-major-access note
}

__global__ void leadingDimension(float *out, const float *in, int n, int lda) {
  for (int k = 0; k < n; ++k)
    out[X] += in[X * lda + k]; // expect: column-major-access
}

void windows(float *a, int n, int step, int size) {
  pool<<<dim3(n, n), dim3(32, 8)>>>(a, a, n, step, size);
  leadingDimension<<<n, 256>>>(a, a, n, step);
}

void run(float *a, float *b, int n, int threads, dim3 shape) {
  swapped<<<dim3(32, 128), dim3(32, 8)>>>(a, 1024);
  transpose<<<dim3(n, n), dim3(32, 8)>>>(a, b, n);
  rows<<<n, 256>>>(a, b, n);
  quiet<<<dim3(n, n), dim3(32, 8)>>>(a, b, n);
  anyWidth<<<n, threads>>>(a, n);
  anyShape<<<n, shape>>>(a, n);
}

__global__ void rowSums(float *out, const float *in) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float most = 0;
  for (int k = 0; k < 1024; ++k)
    if (in[row * 1024 + k] > most) // expect: column-major-access
      most = in[row * 1024 + k];   // expect: column-major-access note
  out[row * 1024] = most;          // expect: strided-access note
}
__global__ void pointerTable(double *out, int rows, int columns) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < rows && y < columns)
    out[x * columns + y] = 0; // expect: column-major-access note
}
void minorCosts(float *a, double *b, int rows, int columns) {
  rowSums<<<4096, 256>>>(a, a);
  pointerTable<<<dim3((rows + 15) / 16, (columns + 15) / 16), dim3(16, 16)>>>(b, rows, columns);
}

__global__ void vectorTable(float4 *out, int columns) {
  out[X * columns + 2 * Y] = {}; // expect: column-major-access
}
void vectors(float4 *a, int n) { vectorTable<<<dim3(n, n), dim3(16, 16)>>>(a, n); }

__global__ void lookUp(float *out, const float *table, const int *rows, const int *starts, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, row = rows[i], start = starts[i];
  float sum = 0;
  for (int k = 0; k < 256; ++k)
    sum += table[row * 256 + k]; // expect: column-major-access; sectors: ?
  for (int k = 0; k < 256; ++k)
    sum += table[start + k]; // silent
  out[i] = sum + table[row * 256 + n]; // silent
}
__global__ void fewChannels(float *out, int channels) {
  if (channels <= 3)
    for (int c = 0; c < channels; ++c)
      out[(blockIdx.x * blockDim.x + threadIdx.x) * channels + c] = 0; // silent
}
__global__ void eliminate(float *a, int size) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < size && y < size)
    a[size * x + y] *= 2; // expect: column-major-access
}
void loadedAndBounded(float *a, float *b, int *rows, int n, dim3 grid) {
  lookUp<<<4096, 256>>>(a, b, rows, rows, n);
  fewChannels<<<4096, 256>>>(a, n);
  eliminate<<<grid, dim3(4, 4)>>>(a, n); // expect: small-block
}
