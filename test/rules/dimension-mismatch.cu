// RUN: %expect --no-errors --select=dimension-mismatch %s

#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void fill(float *a, int n) { int i = I; if (i < n) a[i] = 1; }
__global__ void image(float *a, int w, int h) {
  int x = I, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) a[y * w + x] = 1;
}

__device__ int row() { return blockIdx.y * blockDim.y + threadIdx.y; }
template <class T> __global__ void viaHelper(T *a, int w, int h) { if (I < w && row() < h) a[row() * w + I] = 1; }
__global__ void tiled(float *a, int w, int h) {
  int y = blockIdx.y * 16 + threadIdx.y;
  if (I < w && y < h) a[y * w + I] = 1;
}
__global__ void square(float *a) { a[threadIdx.y * 16 + threadIdx.x] = 1; }
__global__ void firstBlock(float *a) { a[threadIdx.x] = 1; }
__global__ void ranked(float *a) { a[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x * blockDim.y + threadIdx.y * blockDim.x + threadIdx.x] = 1; }
__global__ void split(float *a, int w, int n) { int i = I; if (i < n) a[i / w * w + i % w] = 1; }
__global__ void striding(float *a, int w, int h) {
  for (int y = row(); y < h; y += gridDim.y * blockDim.y)
    if (I < w) a[y * w + I] = 1;
}
__global__ void count(int *total) { atomicAdd(total, 1); }
#define FLAT(kernel, n, ...) kernel<<<((n) + 255) / 256, 256>>>(__VA_ARGS__)

void run(float *a, int *total, int w, int h) {
  image<<<(w * h + 255) / 256, 256>>>(a, w, h);       // expect: dimension-mismatch
  FLAT(viaHelper<float>, w * h, a, w, h);             // expect: dimension-mismatch
  tiled<<<dim3(4, 4), 256>>>(a, 64, 64);              // expect: dimension-mismatch
  square<<<1, 16>>>(a);                               // expect: dimension-mismatch
  square<<<1, 256>>>(a);                              // expect: dimension-mismatch note
  fill<<<4, dim3(16, 16)>>>(a, 64);                   // expect: dimension-mismatch
  fill<<<dim3(4, 4), 256>>>(a, 1024);                 // expect: dimension-mismatch
  firstBlock<<<(w + 255) / 256, 256>>>(a);            // expect: dimension-mismatch
  image<<<(w + 255) / 256, 256>>>(a, w, 1);           // silent
  image<<<dim3((w + 255) / 256, h), 256>>>(a, w, h);  // silent
  image<<<1, 1>>>(a, w, h);                           // silent
  ranked<<<64, 256>>>(a);                             // silent
  split<<<(w * h + 255) / 256, 256>>>(a, w, w * h);   // silent
  striding<<<(w + 255) / 256, 256>>>(a, w, h);        // silent
  count<<<dim3(4, 4), dim3(8, 8)>>>(total);           // silent
}

__global__ void plane(float *a, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) a[y * w + x] = 1;
}
void flatGrid(float *a, int w, int h) {
  plane<<<(w + 31) / 32, dim3(32, 8)>>>(a, w, h);          // expect: dimension-mismatch
}
void flatOnPurpose(float *a, int w, int h) {
  plane<<<(w + 31) / 32, dim3(32, 8)>>>(a, w, 8);          // silent
  plane<<<dim3((w + 31) / 32, 1), dim3(32, 8)>>>(a, w, h); // silent
  if (h <= 8) plane<<<(w + 31) / 32, dim3(32, 8)>>>(a, w, h); // silent
}
