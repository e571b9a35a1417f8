// RUN: %expect --no-errors --select=dim3-comma %s
// RUN: %lint --select=dim3-comma --diff --unsafe-fixes %s | grep "^+ " | FileCheck --check-prefix=FIX %s
// RUN: %lint --select=dim3-comma --diff %s | count 0

#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void fill(float *a, int n) { int i = I; if (i < n) a[i] = 1; }
__global__ void image(float *a, int w, int h) {
  int x = I, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) a[y * w + x] = 1;
}

#define TILE (16, 16)
static dim3 gridFor(int w, int h) { return (w / 16, h / 16); }
template <int N> void viaTemplate(float *a) { dim3 b = (N, N); image<<<1, b>>>(a, N, N); } // expect: dim3-comma

void run(float *a, int w, int h) {
  // FIX: dim3 block = dim3(16, 16);
  dim3 block = (16, 16);
  image<<<1, block>>>(a, 16, 16);                // expect: dim3-comma
  dim3 tile = TILE;
  image<<<1, tile>>>(a, 16, 16);                 // expect: dim3-comma
  image<<<gridFor(w, h), dim3(16, 16)>>>(a, w, h); // expect: dim3-comma
  // FIX: image<<<dim3(w, h), 1>>>
  image<<<(w, h), 1>>>(a, w, h);                 // expect: dim3-comma
  viaTemplate<8>(a);
  dim3 right = {16, 16}, single = (256);
  image<<<1, right>>>(a, 16, 16);                // silent
  fill<<<1, single>>>(a, 256);                   // silent
  block = dim3(16, 16);
  image<<<1, block>>>(a, 16, 16);                // silent
}
