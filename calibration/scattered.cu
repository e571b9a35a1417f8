// Times kernels whose addresses follow their data, beside each remedy that the linter names.
// Prints "pattern,size,version,microseconds", as in h200/scattered.csv.
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr int kBlock = 256, kEntries = 1 << 25, kKeys = 1 << 24, kSamples = 2048;

template <class T> T *raw(thrust::device_vector<T> &values) { return values.data().get(); }

__device__ unsigned scramble(unsigned value) {
  value = (value ^ value >> 15) * 2654435761U;
  value = (value ^ value >> 13) * 2246822519U;
  return value ^ value >> 16;
}

template <class Launch>
void report(const char *pattern, int size, const char *version, Launch launch) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  std::array<float, 9> times;
  for (float &milliseconds : times) {
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
  }
  std::sort(times.begin(), times.end());
  printf("%s,%d,%s,%.1f\n", pattern, size, version, times[times.size() / 2] * 1000);
}

template <int Lanes>
__global__ void multiply(const int *starts, const int *columns, const float *values, const float *x,
                         float *y) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / Lanes, lane = threadIdx.x % Lanes;
  float sum = 0;
  for (int k = starts[row] + lane; k < starts[row + 1]; k += Lanes)
    sum += values[k] * x[columns[k]];
  for (int distance = Lanes / 2; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, distance, Lanes);
  if (lane == 0)
    y[row] = sum;
}

/// The rows are `length` long on average, give or take half.
void timeRows(int length, bool isBanded) {
  const int rows = kEntries / length;
  thrust::device_vector<int> starts(rows + 1), columns(kEntries + length);
  thrust::device_vector<float> values(columns.size(), 1), x(rows, 1), y(rows);
  thrust::tabulate(starts.begin(), starts.end(), [=] __device__(int row) {
    return row * length + scramble(row) % (length / 2 + 1);
  });
  thrust::tabulate(columns.begin(), columns.end(), [=] __device__(int k) {
    return (isBanded ? k / length + k % length : scramble(k)) % rows;
  });
  const auto time = [&](const char *version, auto kernel, int lanes) {
    report(isBanded ? "banded rows" : "random rows", length, version, [&] {
      kernel<<<rows / kBlock * lanes, kBlock>>>(raw(starts), raw(columns), raw(values), raw(x),
                                                raw(y));
    });
  };
  time("1 lane", multiply<1>, 1);
  time("4 lanes", multiply<4>, 4);
  time("8 lanes", multiply<8>, 8);
  time("32 lanes", multiply<32>, 32);
}

__device__ int bisect(const float *sorted, float key, int low, int high) {
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    (key < sorted[middle] ? high : low) = middle;
  }
  return low;
}

__global__ void search(const float *sorted, int size, const float *keys, int *places) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  places[i] = bisect(sorted, keys[i], 0, size);
}

__global__ void searchSamples(const float *sorted, int size, const float *keys, int *places) {
  __shared__ float samples[kSamples];
  const int step = (size + kSamples - 1) / kSamples, count = (size + step - 1) / step;
  for (int k = threadIdx.x; k < count; k += blockDim.x)
    samples[k] = sorted[k * step];
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < kKeys; i += blockDim.x * gridDim.x) {
    const int low = bisect(samples, keys[i], 0, count) * step;
    places[i] = bisect(sorted, keys[i], low, min(low + step, size));
  }
}

void timeSearch(int size) {
  thrust::device_vector<float> sorted(size), keys(kKeys);
  thrust::device_vector<int> places(kKeys), others(kKeys);
  thrust::sequence(sorted.begin(), sorted.end());
  thrust::tabulate(keys.begin(), keys.end(), [=] __device__(int i) { return scramble(i) % size; });
  const auto plain = [&] {
    search<<<kKeys / kBlock, kBlock>>>(raw(sorted), size, raw(keys), raw(places));
  };
  report("search", size, "random keys", plain);
  report("search", size, "samples in shared memory",
         [&] { searchSamples<<<1056, kBlock>>>(raw(sorted), size, raw(keys), raw(others)); });
  if (!thrust::equal(places.begin(), places.end(), others.begin()))
    exit(1);
  thrust::sort(keys.begin(), keys.end());
  report("search", size, "sorted keys", plain);
}

template <int Size> __device__ float sharedTable[Size];

template <int Size, bool IsOwn> __global__ void lookUp(const float *in, float *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float own[Size];
  for (int k = 0; k < Size; ++k)
    own[k] = k * k;
  const int index = static_cast<int>(in[i] * Size);
  out[i] = IsOwn ? own[index] : sharedTable<Size>[index];
}

template <int Size> void timeTable() {
  thrust::device_vector<float> in(kKeys), out(kKeys);
  thrust::tabulate(in.begin(), in.end(), [] __device__(int i) { return scramble(i) % 999 / 1e3F; });
  report("table", Size * 4, "in each thread",
         [&] { lookUp<Size, true><<<kKeys / kBlock, kBlock>>>(raw(in), raw(out)); });
  report("table", Size * 4, "in global memory",
         [&] { lookUp<Size, false><<<kKeys / kBlock, kBlock>>>(raw(in), raw(out)); });
}

} // namespace

int main() {
  puts("pattern,size,version,microseconds");
  for (const bool isBanded : {true, false})
    for (int length = 2; length <= 256; length *= 2)
      timeRows(length, isBanded);
  for (const int size : {1000, 4000, 16000, 65000, 1000000, 1 << 20, 1 << 23, 16000000})
    timeSearch(size);
  timeTable<8>();
  timeTable<16>();
  timeTable<32>();
  timeTable<64>();
  timeTable<128>();
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
