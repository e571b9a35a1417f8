// RUN: %expect --no-errors --select=uninitialized-shared-memory %s
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + T)

__device__ void fold(float *s) {
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (T < half) s[T] += s[T + half]; // expect: uninitialized-shared-memory
  }
}
__global__ void tail(float *out, const float *a, int n) {
  __shared__ float s[256];
  if (I >= n) return;
  s[T] = a[I];
  fold(s);
  if (T == 0) out[blockIdx.x] = s[0];
}
__global__ void neverCleared(int *out, const int *a) {
  __shared__ int bins[256];
  atomicAdd(&bins[a[I]], 1);
  __syncthreads();
  atomicAdd(&out[T], bins[T]); // expect: uninitialized-shared-memory
}
__global__ void partlyCleared(int *out, const int *a) {
  __shared__ int bins[1024];
  bins[T] = 0;
  __syncthreads();
  atomicAdd(&bins[a[I]], 1);
  __syncthreads();
  for (int b = T; b < 1024; b += 256) atomicAdd(&out[b], bins[b]); // expect: uninitialized-shared-memory
}
__global__ void noHalo(float *a) {
  __shared__ float s[258];
  s[T + 1] = a[I];
  __syncthreads();
  a[I] = fmaxf(s[T], s[T + 2]); // expect: uninitialized-shared-memory
}
__global__ void largest(float *a) {
  __shared__ float s[32];
  if (T % 32 == 0) s[T / 32] = a[I];
  __syncthreads();
  float best = 0;
  for (int k = 0; k < 32; ++k) if (s[k] > best) best = s[k]; // expect: uninitialized-shared-memory
  a[I] = best;
}

__global__ void masked(float *a) {
  __shared__ float s[257];
  s[T] = a[I];
  __syncthreads();
  const float next = s[T + 1]; // silent
  a[I] = T < 255 ? next : 0;
}
__global__ void unused(float *a, int n) {
  __shared__ float s[256];
  if (I < n) s[T] = a[I];
  __syncthreads();
  const float own = s[T] * 2; // silent
  if (I < n) a[I] = own;
}
__global__ void longFill(float *a) {
  __shared__ float s[8192];
  for (int k = T; k < 8192; k += 256) s[k] = a[k];
  __syncthreads();
  a[I] = s[4000 + T]; // silent
}
__global__ void byFlag(float *a, int mode) {
  __shared__ float s[256];
  if (mode == 1) s[T] = 1;
  if (mode == 2) s[T] = 2;
  a[I] = s[T]; // silent
}
__global__ void scattered(float *a, const int *rank) {
  __shared__ float s[256];
  s[rank[I]] = a[I];
  __syncthreads();
  a[I] = s[T]; // silent
}
__global__ void upTo(float *a, int count) {
  __shared__ float s[256];
  if (T < 64) s[T] = a[I];
  __syncthreads();
  if (T < count) a[I] = s[T]; // silent
}
__global__ void byLibrary(float *a) {
  __shared__ float s[256], c[256];
  sincosf(a[I], &s[T], &c[T]);
  a[I] = s[T] + c[T]; // silent
}

void run(float *a, float *b, int *c, int *d, int n) {
  tail<<<(n + 255) / 256, 256>>>(a, b, n);
  neverCleared<<<8, 256>>>(c, d);
  partlyCleared<<<8, 256>>>(c, d);
  noHalo<<<8, 256>>>(a);
  largest<<<8, 256>>>(a);
  masked<<<8, 256>>>(a);
  unused<<<(n + 255) / 256, 256>>>(a, n);
  longFill<<<8, 256>>>(a);
  byFlag<<<8, 256>>>(a, n);
  scattered<<<8, 256>>>(a, c);
  upTo<<<8, 256>>>(a, n);
  byLibrary<<<8, 256>>>(a);
}
