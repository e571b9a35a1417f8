// Accesses that fold to the same are measured once. These are all alike, and none is the same.
// RUN: %expect %ignore-hazards --no-errors %s

__global__ void outer(float *a) {
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j)
      a[8 * i + j + threadIdx.x] = 0; // sectors: 4.5
}

__global__ void inner(float *a) {
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j)
      a[8 * j + 8 * i + threadIdx.x] = 0; // sectors: 4
}

__global__ void longer(float *a) {
  for (int i = 0; i < 8; ++i)
    for (int j = 0; j < 8; ++j)
      a[8 * i + j + threadIdx.x] = 0; // sectors: 4.875
}

__global__ void aligned(float *a) {
  a[threadIdx.x] = 0; // sectors: 4
}
__global__ void shifted(float *a) {
  a[threadIdx.x] = 0; // sectors: 5
}

void run(float *a) {
  outer<<<1, 256>>>(a);
  inner<<<1, 256>>>(a);
  longer<<<1, 256>>>(a);
  aligned<<<1, 256>>>(a);
  shifted<<<1, 256>>>(a + 1);
}
