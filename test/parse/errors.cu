// Missing headers and undeclared names cost as little as they can, and invent nothing.
// RUN: %expect --ignore=dimension-mismatch --ignore=small-block %s
// RUN: %lint %s | FileCheck %s
// RUN: %lint --show-errors %s | FileCheck --check-prefix=SHOWN %s
// CHECK: Worked around {{[0-9]+}} compiler errors and 1 missing header (--show-errors shows them)
// SHOWN: errors.cu: missing header: 'absent/library.h' was taken as empty
// SHOWN: errors.cu:[[#@LINE+3]]:9: compiler error: unknown type name 'Absent'
#include <absent/library.h>

typedef Absent Element;

template <class T> __global__ void generic(T *a, int s) { a[threadIdx.x * s] = 0; } // sectors: 8
__global__ void plain(float *a, int s) { a[threadIdx.x * s] = 0; } // sectors: 6.25
__global__ void unsized(Element *a) { a[8 * threadIdx.x] = 0; }    // silent
template <int N> __global__ void broken(float *a, lib::Vector *v) {
  a[8 * threadIdx.x] = 0; // expect: strided-access
}

void run(float *a, lib::Tensor tensor, int n) {
  const int threads = 100;
  dim3 shape(64, 2);
  plain<<<n / threads, threads>>>(lib::pointer(a), 2); // block: 100; expect: partial-warp
  plain<<<n, shape>>>(undeclared, 2);                  // block: 64x2
  plain<<<n, dim3(shape.x * 2, 3)>>>(undeclared, 2);   // block: 128x3
  plain<<<n, 160>>>(tensor.data(), 2);                 // block: 160
  plain<<<lib::blocks(n), 192>>>(a, 2);                // block: 192
  plain<<<n, UNDEFINED>>>(a, 2);                       // block: ?
  generic<scalar><<<n, 224>>>(undeclared, 2);          // block: 224
  plain<<<n, {32, 4}>>>(a, 2);                         // block: 32x4
  unsized<<<n, 256>>>(undeclared);                     // block: 256
  broken<3><<<n, 256>>>(a, nullptr);                   // block: 256
  nowhere<<<n, 100>>>(a); // expect: partial-warp; unanalyzed

  int changed = 100;
  changed = lib::choose(n);
  plain<<<n, changed>>>(a, 2); // block: ?
  int queried = 100;
  libQuery(&queried);
  plain<<<n, queried>>>(a, 2); // block: ?
  plain<<<n, sizeof(Element) * 25>>>(a, 2); // block: ?
}
