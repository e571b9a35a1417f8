// RUN: %expect --no-errors --select=divergent-barrier,shared-memory-race %s
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + T)

__global__ void half() { if (T < 128) __syncthreads(); } // expect: divergent-barrier
__global__ void arms(float *a) {
  __shared__ float s[256];
  if (T < 128) {
    __syncthreads(); // expect: divergent-barrier
    a[T] = s[T + 128];
  } else {
    s[T] = a[T];
    __syncthreads(); // expect: divergent-barrier
  }
}
__global__ void guard(float *a, int n) { if (I < n) { a[I] = 0; __syncthreads(); } } // expect: divergent-barrier
__global__ void stride(int n) { for (int i = T; i < n; i += blockDim.x) __syncthreads(); } // expect: divergent-barrier
__global__ void onData(const float *a) { if (a[I] > 0) __syncthreads(); } // expect: divergent-barrier
__global__ void ownTrips(const int *trips) { for (int k = 0; k < trips[I]; ++k) __syncthreads(); } // expect: divergent-barrier
__device__ void step(int lanes) {
  if (T >= lanes) return;
  __syncthreads(); // expect: divergent-barrier
}
__global__ void helper(float *a) { step(64), a[I] = 0; }
__global__ void anySize(int n) { for (int i = T; i < n; i += blockDim.x) __syncthreads(); } // expect: divergent-barrier note

__global__ void returns(int n) { if (I >= n) return; __syncthreads(); } // silent
__global__ void returnsOnData(const int *a) { if (a[I] < 0) return; __syncthreads(); } // silent
__global__ void perBlock(const int *trips) { for (int k = 0; k < trips[blockIdx.x]; ++k) __syncthreads(); } // silent
__global__ void agreed(const float *a) { if (__syncthreads_or(a[I] > 0)) __syncthreads(); } // silent
__global__ void evenStride(int n) { for (int i = T; i < n; i += blockDim.x) __syncthreads(); } // silent
__global__ void divides(int n) { if (I < n) __syncthreads(); } // silent
__global__ void named() { if (T < 128) asm volatile("bar.sync 0;"); else asm volatile("bar.sync 0;"); } // silent

void run(float *a, int *b, int n, int m) {
  half<<<8, 256>>>();
  arms<<<1, 256>>>(a);
  guard<<<(n + 255) / 256, 256>>>(a, n);
  stride<<<8, 256>>>(100000);
  onData<<<8, 256>>>(a);
  ownTrips<<<8, 256>>>(b);
  helper<<<8, 256>>>(a);
  anySize<<<8, 256>>>(n);
  returns<<<(n + 255) / 256, 256>>>(n);
  returnsOnData<<<8, 256>>>(b);
  perBlock<<<8, 256>>>(b);
  agreed<<<8, 256>>>(a);
  evenStride<<<8, 256>>>(102400);
  if (m % 256 == 0) divides<<<(m + 255) / 256, 256>>>(m);
  named<<<8, 256>>>();
}
