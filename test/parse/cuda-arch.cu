// Kernels are read with __CUDA_ARCH__ defined, and launches without.
// RUN: %expect --no-errors --select=bank-conflict %s

__global__ void k(float *a) {
#if __CUDA_ARCH__ >= 700
  a[2 * threadIdx.x] = 0; // sectors: 8
#endif
}

#ifndef __CUDA_ARCH__
void run(float *a) { k<<<8, 64>>>(a); } // block: 64
#endif
