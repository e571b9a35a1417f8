// In a file that tests the architecture, only the device side gives kernel instances their bodies.
// What those bodies hold is found all the same.
// RUN: %lint --format=json %s | FileCheck %s --check-prefix=PLAIN --implicit-check-not='"severity": "error"'
// RUN: %lint --format=json %s -- -DBROKEN | FileCheck %s --check-prefix=BROKEN
// RUN: %lint --format=json %s -- -DNESTED | FileCheck %s --check-prefix=NESTED

// PLAIN-DAG: "parse_errors": 0
// PLAIN-DAG: "kernel": "put<float>"
// BROKEN: "parse_errors": 1
// NESTED: "kernel": "child<float>"

template <class T> __global__ void child(T *a) { a[threadIdx.x] = 1; }

template <class T> __global__ void put(T *a) {
#ifdef __CUDA_ARCH__
  a[threadIdx.x] = 0;
#endif
#ifdef BROKEN
  a->missing = 0;
#endif
#ifdef NESTED
  child<<<1024, 256>>>(a);
#endif
}

template <class T> class Plan {
public:
  Plan() : threads_(2048) {}
  __device__ void shrink() { threads_ = 256; }
  int threads() const { return threads_; }

private:
  int threads_;
};

template <class T> __global__ void shrink(Plan<T> *plan) { plan->shrink(); }

void run(float *a, Plan<float> *managed) {
  put<<<1024, 256>>>(a);
  shrink<<<1, 1>>>(managed);
  cudaDeviceSynchronize();
  // A block of 2048 would be an error.
  put<<<1024, managed->threads()>>>(a);
}

Plan<float> make() { return {}; }
