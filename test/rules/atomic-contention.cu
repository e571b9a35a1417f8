// RUN: %expect --no-errors --select=atomic-contention %s

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void oneAddress(float *a, const float *in) { atomicAdd(a, in[INDEX]); } // expect: atomic-contention
__global__ void fewAddresses(float *a, const float *in) { atomicAdd(&a[INDEX % 4], in[INDEX]); } // expect: atomic-contention
__global__ void usesResult(float *a, float *out) { out[INDEX] = atomicAdd(a, 1.0f); } // expect: atomic-contention note
__global__ void ownAddress(float *a, const float *in) { atomicAdd(&a[INDEX], in[INDEX]); } // silent
__global__ void fewThreads(float *a, const float *in) { atomicAdd(a, in[INDEX]); } // silent
__global__ void onceEachBlock(float *a, const float *in) {
  __shared__ float sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, in[INDEX]); // silent
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(a, sum); // silent
}
template <int Each> __device__ void count(unsigned *bins, const unsigned char *in) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int k = 0; k < Each; ++k)
    atomicAdd(&own[in[INDEX + k * gridDim.x * blockDim.x]], 1);
  __syncthreads();
  if constexpr (Each == 1)
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]); // expect: atomic-contention
  else
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]); // silent
}
template <int Each> __global__ void histogram(unsigned *bins, const unsigned char *in) { count<Each>(bins, in); }

void run(float *a, float *b, unsigned *bins, const unsigned char *bytes) {
  histogram<1><<<65536, 256>>>(bins, bytes);
  histogram<128><<<512, 256>>>(bins, bytes);
  oneAddress<<<4096, 256>>>(a, b);
  fewAddresses<<<4096, 256>>>(a, b);
  usesResult<<<4096, 256>>>(a, b);
  ownAddress<<<4096, 256>>>(a, b);
  fewThreads<<<2, 256>>>(a, b);
  onceEachBlock<<<1024, 1024>>>(a, b);
}

// Both atomics stand on one line.
__device__ void addTo(unsigned *bin, unsigned value) { atomicAdd(bin, value); } // expect: atomic-contention
__global__ void histogramThroughHelper(unsigned *bins, const unsigned char *in) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  addTo(&own[in[INDEX]], 1);
  __syncthreads();
  addTo(&bins[threadIdx.x], own[threadIdx.x]);
}
void runThroughHelper(unsigned *bins, const unsigned char *bytes) { histogramThroughHelper<<<65536, 256>>>(bins, bytes); }
