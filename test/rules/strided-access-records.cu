// RUN: %expect %ignore-hazards --no-errors %s
// RUN: %lint %s | FileCheck %s

#define I int(blockIdx.x * blockDim.x + threadIdx.x)

__global__ void aliased(float *out, const float *a) {
  // CHECK: :[[#@LINE+2]]:5: warning: {{.*}}; mark the pointers __restrict__ if
  for (int f = 0; f < 4; ++f)
    out[4 * I + f] = a[4 * I + f]; // expect: strided-access
}

__global__ void restricted(float *__restrict__ out, const float *__restrict__ a) {
  for (int f = 0; f < 4; ++f)
    out[4 * I + f] = a[4 * I + f]; // silent
}

__global__ void loadsFirst(float *out, const float *a) {
  const float x = a[4 * I], y = a[4 * I + 1], z = a[4 * I + 2], w = a[4 * I + 3];
  out[4 * I] = w, out[4 * I + 1] = z, out[4 * I + 2] = y, out[4 * I + 3] = x; // silent
}

// The compiler moves all the fields of an aligned vector at once.
__global__ void vectorFields(float4 *out, const float4 *a) {
  out[I].x = a[I].x, out[I].y = a[I].y, out[I].z = a[I].z, out[I].w = a[I].w; // silent
}

struct Unaligned { float x, y, z, w; };
__global__ void plainFields(Unaligned *out, const Unaligned *a) {
  out[I].x = a[I].x, out[I].y = a[I].y, out[I].z = a[I].z, out[I].w = a[I].w; // expect: strided-access
}

__global__ void guardedRun(float *a, int n) {
  // CHECK: :[[#@LINE+3]]:7: warning: {{.*}} bytes moved; move it as aligned vectors
  for (int f = 0; f < 4; ++f)
    if (4 * I + f < n)
      a[4 * I + f] *= 2; // expect: strided-access
}

__global__ void doublingStride(int *all) {
  int *a = all + blockIdx.x * blockDim.x;
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    if (const unsigned i = 2 * stride * threadIdx.x; i < blockDim.x)
      a[i] += a[i + stride]; // expect: strided-access
    __syncthreads();
  }
}

void run(float *out, float *a) {
  vectorFields<<<32768, 256>>>((float4 *)out, (float4 *)a);
  plainFields<<<32768, 256>>>((Unaligned *)out, (Unaligned *)a);
  guardedRun<<<32768, 256>>>(a, 1 << 25);
  doublingStride<<<32768, 512>>>((int *)a);
  aliased<<<32768, 256>>>(out, a);
  restricted<<<32768, 256>>>(out, a);
  loadsFirst<<<32768, 256>>>(out, a);
}
