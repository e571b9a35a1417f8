// RUN: %expect --no-errors --select=serial-loop %s

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

static __global__ void oneThread(float *out, const float *in, int n) {
  for (int i = 0; i < n; ++i) out[i] = 2 * in[i]; // expect: serial-loop
}
static __global__ void oneBlock(float *out, const float *in, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = 2 * in[i]; // expect: serial-loop
}
static __global__ void fewColumns(float *out, const float *in, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int r = 0; r < rows; ++r) sum += in[r * cols + col]; // expect: serial-loop
  out[col] = sum;
}
static __global__ void overSoon(float *out, const float *in, int n) {
  for (int i = 0; i < n; ++i) out[i] = 2 * in[i]; // expect: serial-loop note
}
static __global__ void manyColumns(float *out, const float *in, int rows, int cols) {
  const int col = INDEX;
  float sum = 0;
  for (int r = 0; r < rows; ++r) sum += in[r * cols + col]; // silent
  out[col] = sum;
}
static __global__ void recurrence(float *a, int n) {
  for (int i = 1; i < n; ++i) a[i] += a[i - 1]; // silent
}
static __global__ void shiftInPlace(float *out, const float *in, int n) {
  for (int i = 0; i < n; ++i) out[i] = 2 * in[i]; // silent
}
// A larger grid does as well, and leaves the kernel alone.
static __global__ void strides(float *out, const float *in, int n) {
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) out[i] = 2 * in[i]; // silent
}

void run(float *out, const float *in) {
  oneThread<<<1, 1>>>(out, in, 250007);
  oneBlock<<<1, 256>>>(out, in, 1 << 24);
  fewColumns<<<16, 256>>>(out, in, 4100, 4096);
  overSoon<<<1, 1>>>(out, in, 200);
  manyColumns<<<4096, 256>>>(out, in, 100, 1 << 20);
  recurrence<<<1, 1>>>(out, 250007);
  shiftInPlace<<<1, 1>>>(out + 1, out, 250007);
  strides<<<1, 256>>>(out, in, 1 << 24);
}
