// RUN: %expect --no-errors --select=misaligned-access %s
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define QUAD(p) (*reinterpret_cast<float4 *>(p))

__global__ void triples(float *a) { QUAD(a + 3 * I) = {}; } // expect: misaligned-access
__global__ void rows(float *a, int width) { QUAD(a + blockIdx.x * width + 4 * threadIdx.x) = {}; } // expect: misaligned-access
__global__ void padded(float *a) {
  __shared__ float s[32][33];
  a[I] = QUAD(s[threadIdx.x]).x + float4(QUAD(s[threadIdx.x])).y; // expect: misaligned-access
}
__global__ void header(char *bytes, int n) { if (I < n) ((int *)(bytes + 2))[I] = 0; } // expect: misaligned-access
__global__ void quads(float4 *a) { a[I] = {}; } // expect: misaligned-access
__global__ void input(float *a, int width) { QUAD(a + blockIdx.x * width) = {}; } // expect: misaligned-access note

__global__ void evenRows(float *a, int width) { QUAD(a + blockIdx.x * width + 4 * threadIdx.x) = {}; } // silent
__global__ void tested(float *a) { if (I % 4 == 0) QUAD(a + I) = {}; } // silent
__global__ void checksPointer(float *a) { if ((size_t)(a + 1) % 16 == 0) QUAD(a + 1) = {}; } // silent
__global__ void copied(char *bytes, double *a) { double v; memcpy(&v, bytes + 3, 8); *a = v; } // silent
struct __attribute__((packed)) Record { char tag; int value; };
__global__ void packed(Record *a) { a[I].value = 0; } // silent
__global__ void makesUp(float *a) { QUAD(a + 3) = {}; } // silent

int main(int, char **argv) {
  float *a;
  cudaMalloc(&a, 1 << 24);
  triples<<<8, 256>>>(a);
  rows<<<8, 256>>>(a, 1026);
  padded<<<1, 32>>>(a);
  header<<<8, 256>>>((char *)a, atoi(argv[1]));
  quads<<<8, 256>>>((float4 *)(a + 2));
  input<<<8, 1>>>(a, atoi(argv[1]));
  evenRows<<<8, 256>>>(a, 1028);
  tested<<<8, 256>>>(a);
  checksPointer<<<1, 1>>>(a);
  copied<<<1, 1>>>((char *)a, (double *)a);
  packed<<<8, 256>>>((Record *)a);
  makesUp<<<1, 1>>>(a + 1);
}
