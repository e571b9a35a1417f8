// Where char is unsigned, as on Arm, the result holds the thread's index.
template <class T> __device__ int offset() {
  if constexpr (T(-1) > 0) return threadIdx.x;
  else return 1;
}

__global__ void add(int *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] += offset<char>();
}

void run(int *a) { add<<<(1 << 22) / 16, 16>>>(a, 1 << 22); }
