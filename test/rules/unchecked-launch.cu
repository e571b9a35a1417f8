// RUN: %expect --no-errors --select=unchecked-launch %s

#include <cstdio>
__global__ void work(float *a) { a[threadIdx.x] = 1; }
#define WORK work<<<1, 32>>>(a)
#define CHECK(call) do { if ((call) != cudaSuccess) puts("failed"); } while (0)
static void checkLast() { CHECK(cudaPeekAtLastError()); }
void outOfSight();

void bare(float *a) { WORK; } // expect: unchecked-launch note
void onlyWaits(float *a) { WORK; CHECK(cudaDeviceSynchronize()); } // expect: unchecked-launch note
template <class T> void tooEarly(T *a) { checkLast(); WORK; } // expect: unchecked-launch note
template void tooEarly(float *);

void inMacro(float *a) { WORK; CHECK(cudaGetLastError()); } // silent
void inHelper(float *a) { WORK; WORK; checkLast(); } // silent
static void inner(float *a) { WORK; } // silent
void inCaller(float *a) { inner(a); checkLast(); }
void mayCheck(float *a) { WORK; outOfSight(); } // silent
void returned(float *a) { void *list[] = {&a}; CHECK(cudaLaunchKernel((void *)work, 1, 32, list, 0, 0)); } // silent
