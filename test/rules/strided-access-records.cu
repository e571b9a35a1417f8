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

void run(float *out, float *a) {
  aliased<<<32768, 256>>>(out, a);
  restricted<<<32768, 256>>>(out, a);
  loadsFirst<<<32768, 256>>>(out, a);
}
