// Kernels whose threads work together get another block where their indices follow blockDim. That is
// never proven, so nothing is edited.
// RUN: %expect --gpu=h200 %ignore-hazards %s
// RUN: %lint --gpu=h200 --notes --diff --unsafe-fixes %ignore-hazards %s | count 0
// RUN: %lint --gpu=h200 %s | FileCheck %s
// RUN: %lint --gpu=h200 --format=json %s | FileCheck --check-prefix=JSON %s

#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + T)

__device__ float sumOf(float *parts, float value, int threads) {
  parts[T] = value;
  __syncthreads();
  for (int half = threads / 2; half > 0; half /= 2) {
    if (T < half) parts[T] += parts[T + half];
    __syncthreads();
  }
  return parts[0];
}
__device__ float partOf(const float *a, int columns) {
  float sum = 0;
  for (int i = T; i < columns; i += blockDim.x) sum += a[blockIdx.x * columns + i];
  return sum;
}
extern __shared__ float dynamic[];

__global__ void rowSums(float *out, const float *a, int columns) {
  const float sum = sumOf(dynamic, partOf(a, columns), blockDim.x);
  if (T == 0) out[blockIdx.x] = sum;
}
__global__ void hardCoded(float *out, const float *a, int columns) {
  const float sum = sumOf(dynamic, partOf(a, columns), 256);
  if (T == 0) out[blockIdx.x] = sum;
}
__global__ void inStaticArray(float *out, const float *a, int columns) {
  __shared__ float parts[256];
  const float sum = sumOf(parts, partOf(a, columns), blockDim.x);
  if (T == 0) out[blockIdx.x] = sum;
}
__global__ void oneWarp(float *out, const float *a, int columns) {
  float sum = partOf(a, columns);
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
  if (T == 0) out[blockIdx.x] = sum;
}
__global__ void total(float *out, const float *a, int n) {
  const float sum = sumOf(dynamic, I < n ? a[I] : 0, blockDim.x);
  if (T == 0) atomicAdd(out, sum);
}
__global__ void partialSums(float *out, const float *a, int n) {
  const float sum = sumOf(dynamic, I < n ? a[I] : 0, blockDim.x);
  if (T == 0) out[blockIdx.x] = sum;
}
__global__ void sharesOfBlock(float *out, const float *a) { out[I] = a[I] / sumOf(dynamic, a[I], blockDim.x); }
__global__ void slotsByData(float *out, const float *a) {
  __shared__ float slots[8];
  if (a[I] > 0) slots[T / 4] = a[I];
  __syncthreads();
  if (T == 0) atomicAdd(out, slots[0] + slots[7]);
}
__global__ void firstWarpOnly(float *out, const float *a) {
  float sum = a[I];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
  if (T == 0) atomicAdd(out, sum);
}
__global__ void reversed(float *out, const float *a) {
  dynamic[T] = a[I];
  __syncthreads();
  out[I] = dynamic[blockDim.x - 1 - T];
}
__global__ void meanOfBlock(float *out, const float *a) {
  const float sum = sumOf(dynamic, a[I], blockDim.x);
  if (T == 0) atomicAdd(out, sum / blockDim.x);
}
__global__ void wholeChunks(float *out, const float *a, int columns) {
  float sum = 0;
  for (int k = 0; k < columns / 256; ++k) sum += a[blockIdx.x * columns + k * blockDim.x + T];
  sum = sumOf(dynamic, sum, blockDim.x);
  if (T == 0) out[blockIdx.x] = sum;
}
__global__ void stridedParts(float *out, const float *a, int n) {
  float sum = 0;
  for (int i = I; i < n; i += blockDim.x * gridDim.x) sum += a[i];
  sum = sumOf(dynamic, sum, blockDim.x);
  if (T == 0) out[blockIdx.x] = sum;
}
__global__ void secondArray(float *out, const float *a, int columns) {
  const float part = partOf(a, columns);
  const float sum = sumOf(dynamic, part, blockDim.x) + sumOf(dynamic + 256, part * part, blockDim.x);
  if (T == 0) out[blockIdx.x] = sum;
}

void run(float *out, float *a) {
  // CHECK: warning: block of 256 threads has so few elements to share
  // CHECK: note: 128 is predicted to be 1.{{[4-7]}}x faster on h200, and keeps the result if the kernel works with any block
  // JSON: "added_shared_bytes": -512
  // JSON: "grid_follows_block": [
  // JSON-NEXT: false
  rowSums<<<32768, 256, 1024>>>(out, a, 256);        // expect: low-occupancy; advice: 128
  // CHECK: note: 1024 is predicted to be 3.{{[0-9]}}x {{.*}}, and it gets 3072 more bytes of shared memory
  rowSums<<<100, 256, 1024>>>(out, a, 262144);       // expect: small-grid; advice: 1024
  // CHECK: warning: block of 128 threads leaves each thread a long loop
  rowSums<<<1024, 128, 512>>>(out, a, 16384);        // expect: small-block; advice: 256
  hardCoded<<<32768, 256, 1024>>>(out, a, 256);      // advice: none
  inStaticArray<<<32768, 256>>>(out, a, 256);        // expect: low-occupancy; advice: 128
  inStaticArray<<<100, 256>>>(out, a, 262144);       // expect: small-grid; advice: none
  oneWarp<<<100, 32>>>(out, a, 262144);              // expect: small-grid; advice: none
  // CHECK: warning: block of 128 threads reduces so few values that the blocks' atomics queue
  total<<<131072, 128, 512>>>(out, a, 1 << 24);      // expect: small-block; advice: 512
  partialSums<<<131072, 128, 512>>>(out, a, 1 << 24); // advice: none
  sharesOfBlock<<<131072, 128, 512>>>(out, a);       // advice: none
  slotsByData<<<131072, 32>>>(out, a);               // advice: none
  firstWarpOnly<<<131072, 32>>>(out, a);             // advice: none
  reversed<<<131072, 32, 128>>>(out, a);             // advice: none
  meanOfBlock<<<131072, 128, 512>>>(out, a);         // advice: none
  wholeChunks<<<32768, 256, 1024>>>(out, a, 256);    // advice: none
  stridedParts<<<256, 256, 1024>>>(out, a, 1 << 24); // advice: none
  secondArray<<<100, 256, 2048>>>(out, a, 262144);   // expect: small-grid; advice: none
}

__global__ void lastThreadStores(float *out, const float *a, int columns) {
  const float sum = sumOf(dynamic, partOf(a, columns), blockDim.x);
  if (T == 255) out[blockIdx.x] = sum;
}
// 4x64 would be the fastest, and fits the tile but not its rows.
__global__ void throughTile(float *out, const float *a, int side) {
  __shared__ float tile[32][33];
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  tile[T][threadIdx.y] = a[y * side + I];
  __syncthreads();
  out[I * side + y] = tile[T][threadIdx.y]; // expect: column-major-access
}
void runOthers(float *out, float *a) {
  lastThreadStores<<<32768, 256, 1024>>>(out, a, 256);         // advice: none
  throughTile<<<dim3(128, 128), dim3(32, 32)>>>(out, a, 4096); // advice: 4x32
}
