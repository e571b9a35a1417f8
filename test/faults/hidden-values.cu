// A value that only the device or a null pointer gives makes no error and no warning.
// RUN: %expect --no-errors --select=invalid-launch %s

int lanesOfDevice();
struct Tensor { int extent; };
__global__ void __launch_bounds__(128) bounded(float *a, int n) { a[threadIdx.x] = n; }

void device(float *a) {
  const int lanes = lanesOfDevice();
  bounded<<<64, dim3(lanes <= 64 ? lanes : 64, 4)>>>(a, 1); // expect: invalid-launch note
}
void caller(float *a, int n) {
  bounded<<<64, n <= 256 ? n : 256>>>(a, n); // expect: invalid-launch
}
void absent(float *a, const Tensor *tensor) {
  const int n = tensor ? tensor->extent : 0;
  bounded<<<(n + 127) / 128, n < 128 ? n : 128>>>(a, n); // expect: invalid-launch note
}
void byCase(float *a, int width) {
  const int lanes = lanesOfDevice();
  const dim3 block(lanes <= width ? lanes : width, 4);
  if (width == 64)
    bounded<<<64, block>>>(a, 1); // expect: invalid-launch note
}
