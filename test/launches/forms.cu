// The ways of writing a launch.
// RUN: %expect --no-errors --select=bank-conflict %s
#include <utility>

#define DEFINE(name) __global__ void name(float *a, int s) { a[threadIdx.x * s] = 0; }
DEFINE(viaMacro)       // sectors: 8
DEFINE(viaPointer)     // sectors: 8
DEFINE(viaTable)       // sectors: 8
DEFINE(viaWrapper)     // sectors: 8
DEFINE(viaApi)         // sectors: 8
DEFINE(viaEx)          // sectors: 8
DEFINE(viaCooperative) // sectors: 8
DEFINE(viaLambda)      // sectors: 8

#define LAUNCH(kernel, threads, ...) kernel<<<8, threads>>>(__VA_ARGS__)
#define CHECKED(call) do { call; if (cudaGetLastError() != cudaSuccess) exit(1); } while (0)

template <class Kernel, class... Arguments> void launch(Kernel kernel, dim3 block, Arguments &&...arguments) {
  kernel<<<8, block>>>(std::forward<Arguments>(arguments)...); // block: 160
}
void benchmark(void (*body)());
template <class Body> void timed(Body body);

void run(float *a, bool first) {
  LAUNCH(viaMacro, 64, a, 2);               // block: 64
  CHECKED((viaMacro<<<8, 224>>>(a, 2)));    // block: 224
  void (*pointer)(float *, int) = first ? viaPointer : &viaTable;
  pointer<<<8, 96>>>(a, 2);                 // block: 96
  void (*table[])(float *, int) = {viaPointer, viaTable};
  (*table[1])<<<8, 128>>>(a, 2);            // block: 128
  launch(viaWrapper, 160, a, 2);

  int stride = 2;
  void *arguments[] = {&a, &stride};
  cudaLaunchKernel((void *)viaApi, dim3(8), dim3(32, 2), arguments, 0, nullptr); // block: 32x2
  cudaLaunchCooperativeKernel((void *)viaCooperative, 8, 192, arguments);        // block: 192
  cudaLaunchConfig_t config = {};
  config.gridDim = 8;
  config.blockDim = dim3(64, 4);
  cudaLaunchKernelEx(&config, viaEx, a, 2); // block: 64x4
  timed([&] { viaLambda<<<8, 288>>>(a, stride); }); // block: 288
  if (false)
    viaMacro<<<8, 320>>>(a, 2); // block: 320
}

void fromOutside(void (*kernel)(float *, int), float *a) {
  kernel<<<8, 64>>>(a, 2); // unanalyzed
}

template <class T> __global__ void generic(T *a) { a[2 * threadIdx.x] = 0; } // sectors: 8
template <class T> void neverInstantiated(T *a) {
  generic<T><<<8, 352>>>(a); // block: 352
}

__global__ void parent(float *a) { viaMacro<<<8, 384>>>(a, 2); } // block: 384
