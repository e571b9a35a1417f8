// RUN: %expect --no-errors --select=transfer-in-loop %s

#include <chrono>
__global__ void work(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
#define CHECK(call) do { if ((call) != cudaSuccess) return; } while (0)
#define FETCH cudaMemcpy(host, a, 4, cudaMemcpyDeviceToHost)
template <class T> void step(T *a) { work<<<4, 64>>>(a); }
static void fetch(float *host, float *a) { FETCH; }

void run(float *a, float *host, int n) {
  for (int i = 0; i < n; ++i) {
    work<<<4, 64>>>(a);
    CHECK(FETCH); // expect: transfer-in-loop
  }
  for (int i = 0; i < 1000; ++i) {
    step(a);
    cudaDeviceSynchronize(); // expect: transfer-in-loop
  }
  for (int i = 0; i < n; ++i) {
    step(a);
    fetch(host, a); // expect: transfer-in-loop
  }
  for (int i = 0; i < n; ++i) { work<<<n, 64>>>(a); FETCH; }          // expect: transfer-in-loop note
  do { step(a); FETCH; } while (*host > 0);                           // expect: transfer-in-loop note
  for (int i = 0; i < n; ++i) { work<<<1 << 16, 256>>>(a); FETCH; }   // silent
  for (int i = 0; i < 3; ++i) { step(a); FETCH; }                     // silent
  for (int i = 0; i < n; ++i) { step(a); if (i % 100 == 0) FETCH; }   // silent
  for (int i = 0; i < n; ++i) { step(a); cudaMemcpyAsync(host, a, 4, cudaMemcpyDeviceToHost); } // silent
  for (int i = 0; i < n; ++i) { step(a); cudaMemcpy(a + 256, a, 4, cudaMemcpyDeviceToDevice); } // silent
  for (int i = 0; i < n; ++i) { for (int k = 0; k < n; ++k) step(a); FETCH; } // silent
  for (int i = 0; i < n; ++i) { step(a); cudaDeviceSynchronize(); std::chrono::steady_clock::now(); } // silent
}

__global__ void nudge(float *a) { a[threadIdx.x] += 1; }
void whileLoops(float *a, float *host) {
  int round = 0;
  while (round < 1000) {
    nudge<<<1, 32>>>(a);
    cudaMemcpy(host, a, 4, cudaMemcpyDeviceToHost); // expect: transfer-in-loop
    ++round;
  }
  while (*host < 1000) {
    nudge<<<1, 32>>>(a);
    cudaMemcpy(host, a, 4, cudaMemcpyDeviceToHost); // expect: transfer-in-loop note
  }
}
