// RUN: %expect --no-errors --select=double-precision-math %s

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define REPEAT for (int k = 0; k < 256; ++k)

__global__ void callsExp(float *a) { float x = a[INDEX]; REPEAT x = exp(-1.0 * x); a[INDEX] = x; } // expect: double-precision-math
__global__ void scales(float *a) { float x = a[INDEX]; REPEAT x = x * 0.1 + 0.7; a[INDEX] = x; } // expect: double-precision-math
__global__ void suffixed(float *a) { float x = a[INDEX]; REPEAT x = exp(-1.0f * x); a[INDEX] = x; } // silent
// The compiler makes one operation with an exact literal a float's.
__global__ void halves(float *a) { float x = a[INDEX]; REPEAT x = x * 0.5; a[INDEX] = x; } // silent
__global__ void onDoubles(double *a) { double x = a[INDEX]; REPEAT x = exp(-1.0 * x); a[INDEX] = x; } // silent
__global__ void onPurpose(float *a) { float x = a[INDEX]; REPEAT x = exp(-1.0 * (double)x); a[INDEX] = x; } // silent
__global__ void tooSmall(float *a) { float x = a[INDEX]; REPEAT x = log(x + 1e-300); a[INDEX] = x; } // silent
__global__ void waitsForMemory(float *a) { a[INDEX] = a[INDEX] * 0.1; } // silent

void run(float *a, double *d) {
  callsExp<<<4096, 256>>>(a);
  scales<<<4096, 256>>>(a);
  suffixed<<<4096, 256>>>(a);
  halves<<<4096, 256>>>(a);
  onDoubles<<<4096, 256>>>(d);
  onPurpose<<<4096, 256>>>(a);
  tooSmall<<<4096, 256>>>(a);
  waitsForMemory<<<1 << 18, 256>>>(a);
}
