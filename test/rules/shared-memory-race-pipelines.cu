// A thread that waits for its own copies has not waited for those of the others.
// REQUIRES: toolkit
// RUN: cudalaunch-lint --fail-on=never --select=shared-memory-race %s | FileCheck --implicit-check-not=warning: %s
#include <cooperative_groups.h>
#include <cuda/pipeline>
#include <cuda_pipeline.h>
#define T threadIdx.x

__global__ void primitives(float *out, const float *in) {
  __shared__ float s[256];
  __pipeline_memcpy_async(&s[T], &in[T], sizeof(float));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: thread 255 stores s[255]
  out[T] = s[255 - T];
}
__global__ void own(float *out, const float *in) {
  __shared__ float s[256];
  cuda::pipeline<cuda::thread_scope_thread> pipe = cuda::make_pipeline();
  pipe.producer_acquire();
  cuda::memcpy_async(&s[T], &in[T], sizeof(float), pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: thread 255 stores s[255]
  out[T] = s[255 - T];
}
__global__ void ofTheBlock(float *out, const float *in, cuda::pipeline<cuda::thread_scope_block> *shared) {
  __shared__ float s[256];
  cuda::pipeline<cuda::thread_scope_block> &pipe = *shared;
  s[T] = in[T];
  pipe.producer_commit();
  pipe.consumer_wait();
  out[T] = s[255 - T];
}

void run(float *out, float *in, cuda::pipeline<cuda::thread_scope_block> *pipe) {
  primitives<<<1, 256>>>(out, in);
  own<<<1, 256>>>(out, in);
  ofTheBlock<<<1, 256>>>(out, in, pipe);
}
