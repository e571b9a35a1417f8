// RUN: %expect --no-errors --select=scattered-access %s
// Without a recording each is a note. test/recording/test_times.py has the warnings.

__global__ void rows(const int *starts, const float *values, float *out) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k]; // expect: scattered-access note
  out[row] = sum;
}
__global__ void rowsInStrides(const int2 *spans, const float *values, float *out, int n) {
  for (int row = blockIdx.x * blockDim.x + threadIdx.x; row < n; row += blockDim.x * gridDim.x) {
    const float *own = values + spans[row].x;
    float sum = 0;
    for (int k = 0; k < spans[row].y; ++k) sum += own[k]; // expect: scattered-access note
    out[row] = sum;
  }
}
__global__ void warpForEachRow(const int *starts, const float *values, float *out) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  float sum = 0;
  for (int k = starts[row] + threadIdx.x % 32; k < starts[row + 1]; k += 32) sum += values[k]; // silent
  atomicAdd(&out[row], sum);
}
__global__ void oneRowForAllLanes(const int *starts, const float *values, float *out) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * threadIdx.x; // silent
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
__global__ void firstOfRow(const int *starts, const float *values, int *out) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = starts[row]; k < starts[row + 1]; ++k)
    if (values[k] > 0) { // silent
      out[row] = k;
      break;
    }
}

template <class T> __device__ int bisect(const T *sorted, int size, T key) {
  int low = 0, high = size;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    if (key < sorted[middle]) high = middle; // expect: scattered-access note
    else low = middle;
  }
  return low;
}
__global__ void search(const float *sorted, int size, const float *keys, int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = bisect(sorted, size, keys[i]);
}
__global__ void searchForOwnIndex(const int *sorted, int size, int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int low = 0, high = size;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    if (i < sorted[middle]) high = middle; // silent
    else low = middle;
  }
  out[i] = low;
}
__global__ void merge(const float *a, const float *b, float *out, int n) {
  int i = threadIdx.x * n, j = i;
  for (int k = 0; k < n; ++k)
    if (a[i] < b[j]) ++i; // silent
    else ++j;
  out[threadIdx.x] = i;
}
__global__ void window(const int *radii, const float *values, float *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = -radii[i]; k <= radii[i]; ++k) sum += values[i + k]; // silent
  out[i] = sum;
}
__device__ int place(const float *sorted, int size, float key) {
  int low = 0, high = size;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (sorted[middle] <= key) low = middle + 1; // silent
    else high = middle;
  }
  return low;
}
__global__ void oneKeyForBlock(const float *sorted, int size, const float *keys, int *out) {
  out[threadIdx.x] = place(sorted, size, keys[blockIdx.x]);
}
__global__ void smallTable(const float *sorted, const float *keys, int *out) {
  out[threadIdx.x] = place(sorted, 16, keys[threadIdx.x]);
}
__global__ void oneLane(const float *sorted, int size, const float *keys, int *out) {
  if (threadIdx.x % 32 == 0) out[threadIdx.x] = place(sorted, size, keys[threadIdx.x]);
}
