// RUN: %expect --no-errors --select=global-accumulator %s

#define CELL const int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y

static __global__ void inMemory(float *c, const float *a, const float *b, int n) {
  CELL;
  for (int k = 0; k < n; ++k) c[i * n + j] += a[i * n + k] * b[k * n + j]; // expect: global-accumulator
}
static __global__ void throughPointer(float *c, const float *a, const float *b, int n) {
  CELL;
  float *cell = c + i * n + j;
  for (int k = 0; k < n; ++k) *cell = fmaxf(*cell, a[i * n + k] + b[k * n + j]); // expect: global-accumulator
}
static __global__ void restricted(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b, int n) {
  CELL;
  for (int k = 0; k < n; ++k) c[i * n + j] += a[i * n + k] * b[k * n + j]; // silent
}
static __global__ void inLocal(float *c, const float *a, const float *b, int n) {
  CELL;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[i * n + k] * b[k * n + j]; // silent
  c[i * n + j] = sum;
}
static __global__ void movesOn(float *c, const float *a, int n) {
  CELL;
  for (int k = 0; k < 64; ++k) c[(k * n + i) * n + j] += a[k]; // silent
}
static __global__ void readsOwnArray(float *c, const float *a, int n) {
  CELL;
  for (int k = 0; k < n; ++k) c[i * n + j] += a[k] * c[k * n + j]; // silent
}

void run(float *c, const float *a, const float *b) {
  const dim3 grid(32, 128), block(32, 8);
  inMemory<<<grid, block>>>(c, a, b, 1024);
  throughPointer<<<grid, block>>>(c, a, b, 1024);
  restricted<<<grid, block>>>(c, a, b, 1024);
  inLocal<<<grid, block>>>(c, a, b, 1024);
  movesOn<<<grid, block>>>(c, a, 1024);
  readsOwnArray<<<grid, block>>>(c, a, 1024);
}
