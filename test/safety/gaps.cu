// Each launch lists the places that are not modelled, and the summary counts those launches.
// RUN: %lint --notes %s | FileCheck %s
// RUN: %lint --format=json %s | FileCheck %s --check-prefix=JSON

#define I (blockIdx.x * blockDim.x + threadIdx.x)
__device__ int elsewhere(int);
struct Tally { int *total; __device__ ~Tally() { ++*total; } };
struct Shape { __device__ virtual int area() const { return 1; } };
struct Flags { unsigned low : 4; };

// CHECK-DAG: gaps.cu:[[@LINE+1]]:{{.*}} gap: the call of 'elsewhere' is not modelled
__global__ void call(int *a) { a[I] = elsewhere(1); }
// CHECK-DAG: gaps.cu:[[@LINE+1]]:{{.*}} gap: the destructor of 'Tally' is not modelled
__global__ void destructor(int *a) { Tally tally{a}; }
// CHECK-DAG: gaps.cu:[[@LINE+1]]:{{.*}} gap: the virtual call of 'area' is not modelled
__global__ void dispatch(int *a, const Shape *s) { a[I] = s->area(); }
// CHECK-DAG: gaps.cu:[[@LINE+1]]:{{.*}} gap: a loop made with goto is not modelled
__global__ void retry(int *a) { again: if (--a[I] > 0) goto again; }
// CHECK-DAG: gaps.cu:[[@LINE+1]]:{{.*}} gap: the PTX instruction 'pmevent' is not modelled
__global__ void assembly(int *a) { asm volatile("pmevent 1;"); }
// CHECK-DAG: gaps.cu:[[@LINE+1]]:{{.*}} gap: the call of 'malloc' is not modelled
__global__ void unlisted(int *a) { a[I] = malloc(4) != nullptr; }
// CHECK-DAG: gaps.cu:[[@LINE+1]]:{{.*}} gap: an access through a pointer of unknown origin
__global__ void bits(Flags *a) { a[I].low = 1; }
__global__ void clean(float *a) { a[I] = expf(a[I]) + __shfl_xor_sync(~0u, a[I], 1); }

void run(int *a, Shape *s, Flags *flags, float *reals) {
  call<<<64, 256>>>(a);
  destructor<<<64, 256>>>(a);
  dispatch<<<64, 256>>>(a, s);
  retry<<<64, 256>>>(a);
  assembly<<<64, 256>>>(a);
  unlisted<<<64, 256>>>(a);
  bits<<<64, 256>>>(flags);
  clean<<<64, 256>>>(reals);
}

// CHECK: 7 launches have gaps
// JSON: "launches": [{{$}}
// JSON: "gaps": [{{$}}
// JSON: "message": "the call of 'elsewhere' is not modelled"
// JSON: "kernel": "clean"
// JSON: "gaps": []
