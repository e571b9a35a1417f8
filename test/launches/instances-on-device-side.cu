// In a file that tests the architecture, only the device side gives kernel instances their bodies.
// What those bodies mean for host code is found all the same.
// RUN: %lint --format=json %s | FileCheck %s --check-prefix=PLAIN
// RUN: %lint --format=json %s -- -DBROKEN | FileCheck %s --check-prefix=BROKEN
// RUN: %lint --format=json %s -- -DBROKEN -DHOST_ONLY | FileCheck %s --check-prefix=BROKEN
// RUN: %lint --format=json %s -- -DNESTED | FileCheck %s --check-prefix=NESTED
// RUN: %lint %s -- -DMANAGED | FileCheck %s --check-prefix=WRITTEN
// RUN: %lint %s -- -DMEMBER | FileCheck %s --check-prefix=WRITTEN

// PLAIN-DAG: "parse_errors": 0
// PLAIN-DAG: "kernel": "put<float>"
// BROKEN: "parse_errors": 1
// NESTED: "kernel": "child<float>"
// A bound that a kernel raises is unknown, so another block must keep the number of threads.
// WRITTEN: use a block of 32 [small-block]

template <class T> __global__ void child(T *a) { a[threadIdx.x] = 1; }

template <class T> __global__ void put(T *a) {
#ifdef BROKEN
  a->missing = 0;
#endif
#ifdef NESTED
  child<<<1024, 256>>>(a);
#endif
  a[threadIdx.x] = 0;
}

#if !defined(HOST_ONLY) || !defined(__CUDA_ARCH__)
void clear(float *a) { put<<<1024, 256>>>(a); }
#endif

__global__ void fill(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = 1;
}

#ifdef MANAGED
static __managed__ int bound = 100000;
template <int By> __global__ void raise() { bound += By; }
void prepare() { raise<5000><<<1, 1>>>(); }
void run(float *a) {
  fill<<<6250, 16>>>(a, bound);
}
#endif

#ifdef MEMBER
class Plan {
public:
  Plan() : bound_(100000) {}
  void run(float *a) { fill<<<6250, 16>>>(a, bound_); }

protected:
  int bound_;
};
template <class Base> struct Growing : Base {
  __device__ void grow() { this->bound_ = 200000; }
};
template <class T> __global__ void grow(T *plan) { plan->grow(); }
void prepare(Growing<Plan> *managed) { grow<<<1, 1>>>(managed); }
#endif
