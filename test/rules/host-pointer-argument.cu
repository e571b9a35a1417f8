// RUN: %expect --no-errors --select=host-pointer-argument %s
#include <vector>

__global__ void clear(float *a) { a[threadIdx.x] = 0; }
__global__ void ignores(float *, float *b) { b[threadIdx.x] = 0; }
struct View { int n; float *data; };
__global__ void clearView(View view) { view.data[threadIdx.x] = 0; }
__device__ float onDevice[32];
__managed__ float managed[32];
void prepare(float *);
template <class T> struct Pinned : std::allocator<T> { template <class U> struct rebind { using other = Pinned<U>; }; };
struct Unified { float values[32]; static void *operator new(size_t); };

void run(float *given) {
  float local[32], *device, *pinned;
  std::vector<float> values(32);
  clear<<<1, 32>>>((float *)malloc(128)); // expect: host-pointer-argument
  clear<<<1, 32>>>(new float[64] + 32);   // expect: host-pointer-argument
  clear<<<1, 32>>>(local);                // expect: host-pointer-argument
  clear<<<1, 32>>>(values.data());        // expect: host-pointer-argument
  clear<<<1, 32>>>(&values[0]);           // expect: host-pointer-argument
  clear<<<1, 32>>>(onDevice);             // expect: host-pointer-argument
  clearView<<<1, 32>>>({32, local});      // expect: host-pointer-argument

  cudaMalloc(&device, 128);
  cudaMallocHost(&pinned, 128);
  std::vector<float, Pinned<float>> own(32);
  float *handedOn = new float[32];
  prepare(handedOn);
  ignores<<<1, 32>>>(local, device);       // silent
  clear<<<1, 32>>>(pinned);                // silent
  clear<<<1, 32>>>(managed);               // silent
  clear<<<1, 32>>>(given);                 // silent
  clear<<<1, 32>>>(own.data());            // silent
  clear<<<1, 32>>>(handedOn);              // silent
  clear<<<1, 32>>>((new Unified)->values); // silent
}

void registered() {
  std::vector<float> values(32);
  cudaHostRegister(values.data(), 128, 0);
  clear<<<1, 32>>>(values.data()); // silent
}

void asks() {
  int reaches = 0;
  cudaDeviceGetAttribute(&reaches, cudaDeviceAttr(88), 0);
  if (reaches) clear<<<1, 32>>>(new float[32]); // expect: host-pointer-argument note
}
