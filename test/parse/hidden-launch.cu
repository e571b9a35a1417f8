// What a compiler error hides is not blamed on the code.
// RUN: %lint %s | FileCheck %s
#include "generated.pb.h"

__global__ void clear(float *a) { a[threadIdx.x] = 0; }

void run(float *a, int operation) {
  switch (operation) {
  case GENERATED_CLEAR:
    // CHECK: :[[#@LINE+1]]:{{.*}} not analysed: a compiler error in its function may hide it
    clear<<<4, 256>>>(a);
  }
}

// CHECK: The block of 1 launch is chosen at run time or hidden by a compiler error
void other(float *a) { clear<<<4, GENERATED_BLOCK>>>(a); }
