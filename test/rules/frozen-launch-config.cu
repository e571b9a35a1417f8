// RUN: %expect --no-errors --select=frozen-launch-config %s

#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void fill(float *a, int n) { int i = I; if (i < n) a[i] = 1; }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define THREADS 256
#else
#define THREADS 128
#endif
static int cachedBlocks(int n) { static const int blocks = (n + 255) / 256; return blocks; }
#define LAUNCH_ONCE(n) static dim3 grid(((n) + 255) / 256); fill<<<grid, 256>>>(a, n)

void byArchitecture(float *a) { fill<<<1, THREADS>>>(a, 1); } // expect: frozen-launch-config
void viaHelper(float *a, int n) { fill<<<cachedBlocks(n), 256>>>(a, n); } // expect: frozen-launch-config
void viaMacro(float *a, int n) { LAUNCH_ONCE(n); } // expect: frozen-launch-config
template <class T> void lazily(T *a, int n) {
  static int blocks = 0;
  if (blocks == 0) blocks = (n + 255) / 256;
  fill<<<blocks, 256>>>(a, n); // expect: frozen-launch-config
}
template void lazily(float *, int);

void constant(float *a, int n) { static const int threads = 256; fill<<<n, threads>>>(a, n); } // silent
int processors();
void ofTheDevice(float *a, int n) { static const int blocks = processors(); fill<<<blocks, 256>>>(a, n); } // silent
void refreshed(float *a, int n) {
  static int blocks;
  blocks = (n + 255) / 256;
  fill<<<blocks, 256>>>(a, n); // silent
}
