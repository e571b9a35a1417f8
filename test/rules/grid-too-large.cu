// RUN: %expect --no-errors --select=grid-too-large %s

#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void fill(float *a, int n) { int i = I; if (i < n) a[i] = 1; }
__global__ void image(float *a, int w, int h) {
  int x = I, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) a[y * w + x] = 1;
}

__global__ void striding(float *a, int n) { for (int i = I; i < n; i += gridDim.x * blockDim.x) a[i] = 1; }
__global__ void twoSizes(float *a, float *b, int n, int m) { int i = I; if (i < n) a[i] = 1; if (i < m) b[i] = 1; }
#define UP(n, d) (((n) + (d) - 1) / (d))
static int cover(size_t n) { return (n + 255) / 256; }
template <class T> void viaTemplate(float *a, int n) { fill<<<cover(n * sizeof(T)), 256>>>(a, n); } // expect: grid-too-large

void run(float *a, int n, int w, int h) {
  viaTemplate<double>(a, n);
  fill<<<n, 256>>>(a, n);                       // expect: grid-too-large
  fill<<<UP(n, 64), 256>>>(a, n);               // expect: grid-too-large
  fill<<<UP(40000 * 4, 256), 256>>>(a, 40000);  // expect: grid-too-large
  image<<<dim3(w, h), dim3(16, 16)>>>(a, w, h); // expect: grid-too-large
  fill<<<1024, 256>>>(a, 1000);                 // expect: grid-too-large note
  fill<<<UP(n, 256), 256>>>(a, n);              // silent
  fill<<<n / 256 + 1, 256>>>(a, n);             // silent
  fill<<<8, 256>>>(a, 100);                     // silent
  striding<<<1024, 256>>>(a, 1000);             // silent
  twoSizes<<<UP(4 * n, 256), 256>>>(a, a, n, 4 * n); // silent
}
