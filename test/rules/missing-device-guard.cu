// RUN: %expect --no-errors --select=missing-device-guard,default-stream-launch %s
// RUN: %lint --select=missing-device-guard --diff --unsafe-fixes %s | FileCheck %s
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

__global__ void clear(float *a) { a[threadIdx.x] = 0; }
#define STREAM at::cuda::getCurrentCUDAStream()

// CHECK: {{^}} void bare(
// CHECK-NEXT: {{^}}+  const at::OptionalDeviceGuard device_guard(at::device_of(x));
void bare(int, const torch::Tensor &x) {
  clear<<<1, 32, 0, STREAM>>>(x.data_ptr<float>()); // expect: missing-device-guard
}
// A file gets one finding, which lists the other launches.
static void launch(float *a) { clear<<<1, 32, 0, STREAM>>>(a); }
// CHECK: {{^}} void late(
// CHECK-NEXT: {{^}}+  const at::OptionalDeviceGuard device_guard(at::device_of(y));
void late(torch::Tensor y) {
  launch(y.data_ptr<float>());
  const c10::cuda::CUDAGuard guard(y.device());
}
// CHECK-NOT: {{^}}+

void notBound(torch::Tensor x) { clear<<<1, 32, 0, STREAM>>>(x.data_ptr<float>()); } // expect: missing-device-guard note
void sets(torch::Tensor x) {
  cudaSetDevice(x.get_device());
  clear<<<1, 32>>>(x.data_ptr<float>()); // expect: default-stream-launch
}
void check(const torch::Tensor &);
void mayBeSet(torch::Tensor x) { check(x), clear<<<1, 32, 0, STREAM>>>(x.data_ptr<float>()); } // silent
void plain(float *a) { clear<<<1, 32>>>(a); } // silent

TORCH_LIBRARY_IMPL(demo, CUDA, m) {
  m.impl("bare", &bare);
  m.impl("late", late);
  m.impl("sets", &sets);
  m.impl("mayBeSet", &mayBeSet);
}
