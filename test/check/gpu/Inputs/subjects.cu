// One small program for each situation that a replay must survive, chosen by the first argument.
// Most kernels work in place, so a replay that leaves a trace makes the result wrong. The tests
// find a launch by its `site:` comment.
#include "include/subject.cuh"

#include <atomic>
#include <thread>

__global__ void bump(float *data, int count) {
  if (self() < count)
    data[self()] += 1;
}

void bumpOnce(float *data, cudaStream_t stream = 0) {
  OK(cudaMemsetAsync(data, 0, bytes, stream));
  bump<<<grid, block, 0, stream>>>(data, n); // site: bump
  expect(data, 1);
}

cudaStream_t newStream() {
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

__device__ int plainCount;
static __device__ int staticCount = 5;
__managed__ int managedCount;
__constant__ float step = 2;
namespace {
__device__ int hiddenCount;
__global__ void tally(float *data) {
  static int calls;
  if (self() == 0)
    data[0] += ++calls + ++plainCount + ++staticCount + ++managedCount + ++hiddenCount + step;
}
} // namespace

__global__ void bumpThrough(float **table) {
  bool in = self() < n;
  if (in)
    (*table)[self()] += 1;
}

template <class T> static __global__ void typed(T *data) { data[self()] += 1; }
__global__ void overloaded(float *data) { data[self()] += 1; }
__global__ void overloaded(int *data) { data[self()] += 1; }

template <class T> __global__ void sum(T *total) {
  atomicAdd(total + self() % 64, T(1) / (1 + self() % 977));
}
__global__ void sumAndPlace(float *total, int *places) {
  atomicAdd(total + self() % 64, 1.0f / (1 + self() % 977));
  places[self()] = threadIdx.x;
}
__global__ void enlist(int *list, int *length) { list[atomicAdd(length, 1)] = self(); }
__global__ void hardCoded(float *data) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n)
    data[i] += 1;
}

// The wait is bounded, so that a broken watchdog cannot leave the GPU spinning.
__global__ void fragile(float *data) {
  if (blockDim.x == 64)
    *reinterpret_cast<volatile float *>(8) = 1;
  if (blockDim.x == 128 && self() == 0)
    for (const long long start = clock64(); clock64() - start < 20'000'000'000;) {
    }
  data[self()] += 1;
}
__global__ void copyUnless64(float *out, const float *in) {
  if (blockDim.x != 64)
    out[self()] = in[self()];
}
__global__ void overrun(float *data) {
  data[self()] += 1;
  if (blockDim.x == 64)
    for (int past = 1; past <= 16; ++past)
      data[past * n + self()] = 7;
}
__global__ void greet() {
  if (self() == 0)
    printf("hello from the GPU\n");
}
__global__ void broken() { *reinterpret_cast<volatile float *>(8) = 1; }

const std::map<std::string, std::function<void()>> situations = {
    {"device", [] { bumpOnce(zeros()); }},
    {"async",
     [] {
       float *data;
       const cudaStream_t stream = newStream();
       OK(cudaMallocAsync(&data, bytes, stream));
       OK(cudaFreeAsync(data, stream));
       OK(cudaMallocAsync(&data, bytes, stream));
       bumpOnce(data, stream);
     }},
    {"pitched",
     [] {
       float *data;
       size_t pitch;
       OK(cudaMallocPitch(&data, &pitch, 4000, 4096));
       OK(pitch * 4096 < bytes);
       bumpOnce(data);
     }},
    {"managed",
     [] {
       float *data;
       OK(cudaMallocManaged(&data, bytes));
       bumpOnce(data);
     }},
    {"mapped",
     [] {
       float *data;
       OK(cudaHostAlloc(&data, bytes, cudaHostAllocMapped));
       bumpOnce(data);
     }},
    {"registered",
     [] {
       float *host = new float[n + 1] + 1, *data;
       OK(cudaHostRegister(host, bytes, cudaHostRegisterMapped));
       OK(cudaHostGetDevicePointer(&data, host, 0));
       bumpOnce(data);
     }},
    {"virtual",
     [] {
       OK(cudaFree(nullptr));
       const CUmemAllocationProp kind{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
       const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
       CUdeviceptr address;
       CUmemGenericAllocationHandle handle;
       OK(cuMemAddressReserve(&address, bytes, 0, 0, 0));
       OK(cuMemCreate(&handle, bytes, &kind, 0));
       OK(cuMemMap(address, bytes, 0, handle, 0));
       OK(cuMemSetAccess(address, bytes, &access, 1));
       bumpOnce(reinterpret_cast<float *>(address));
     }},
    {"reset",
     [] {
       zeros();
       zeros();
       OK(cudaDeviceReset());
       bumpOnce(zeros());
     }},
    {"indirect",
     [] {
       float *data, *unrelated, **table = zeros<float *>();
       OK(cudaMallocHost(&data, bytes));
       OK(cudaMallocHost(&unrelated, 16 * bytes));
       OK(cudaMemset(data, 0, bytes));
       OK(cudaMemcpy(table, &data, sizeof data, cudaMemcpyHostToDevice));
       bumpThrough<<<grid, block>>>(table); // site: indirect
       expect(data, 1);
     }},
    {"variables",
     [] {
       float *data = zeros();
       tally<<<grid, block>>>(data); // site: variables
       expect(data, 1 + 1 + 6 + 1 + 1 + 2, 1);
       OK(managedCount != 1);
     }},
    {"ex",
     [] {
       float *data = zeros();
       cudaLaunchAttribute priority{.id = cudaLaunchAttributePriority};
       const cudaLaunchConfig_t config{grid, block, 0, newStream(), &priority, 1};
       OK(cudaLaunchKernelEx(&config, bump, data, n));
       expect(data, 1);
     }},
    {"packed",
     [] {
       struct {
         float *data;
         int count;
       } arguments{zeros(), n};
       size_t size = sizeof(float *) + sizeof(int);
       void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &arguments, CU_LAUNCH_PARAM_BUFFER_SIZE,
                        &size, CU_LAUNCH_PARAM_END};
       CUfunction function;
       OK(cudaGetFuncBySymbol(&function, reinterpret_cast<void *>(bump)));
       OK(cuLaunchKernel(function, grid, 1, 1, block, 1, 1, 0, nullptr, nullptr, extra));
       expect(arguments.data, 1);
     }},
    {"cooperative",
     [] {
       float *data = zeros();
       int count = 32 * block;
       void *arguments[] = {&data, &count};
       OK(cudaLaunchCooperativeKernel(reinterpret_cast<void *>(bump), 32, block, arguments));
       expect(data, 1, count);
     }},
    {"threads",
     [] {
       std::atomic<bool> done = false;
       std::vector<std::thread> threads;
       for (int i = 0; i < 3; ++i)
         threads.emplace_back([&] {
           int *data = zeros<int>(), iterations = 0;
           for (const cudaStream_t stream = newStream(); !done; ++iterations) {
             overloaded<<<n / 256, 256, 0, stream>>>(data);
             OK(cudaFree(zeros()));
           }
           expect(data, iterations);
         });
       std::thread other([] { bumpOnce(zeros(), newStream()); });
       bumpOnce(zeros(), newStream());
       other.join();
       done = true;
       for (std::thread &thread : threads)
         thread.join();
     }},
    {"namesakes",
     [] {
       float *floats = zeros();
       int *ints = zeros<int>();
       typed<<<16, block>>>(floats);
       typed<<<32, block>>>(ints); // site: typed
       overloaded<<<16, block>>>(floats);
       overloaded<<<32, block>>>(ints); // site: overloaded
       expect(ints, 2, 32 * block);
     }},
    {"twins",
     [] {
       float *data = zeros();
       bump<<<grid, block>>>(data, n); // site: first
       float *more = zeros();
       bump<<<grid, block>>>(more, n); // site: second
       expect(more, 1);
     }},
    {"growing",
     [] {
       float *data = zeros();
       for (int blocks = 1; blocks <= grid; blocks *= 2)
         bump<<<blocks, block>>>(data, n); // site: growing
       expect(data, 20, block);
     }},
    {"captured",
     [] {
       float *data = zeros();
       const cudaStream_t stream = newStream();
       cudaGraph_t graph;
       cudaGraphExec_t executable;
       OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
       bump<<<grid, block, 0, stream>>>(data, n);
       OK(cudaStreamEndCapture(stream, &graph));
       OK(cudaGraphInstantiate(&executable, graph));
       OK(cudaGraphLaunch(executable, stream));
       expect(data, 1);
     }},
    {"crowded",
     [] {
       size_t free, total;
       float *data;
       OK(cudaMemGetInfo(&free, &total));
       OK(cudaMalloc(&data, free / 5 * 3));
       bumpOnce(data);
     }},
    {"pageable",
     [] {
       bump<<<grid, block>>>(new float[n], 0);
       OK(cudaDeviceSynchronize());
     }},
    {"atomics",
     [] {
       sum<<<grid / 16, block>>>(zeros<float>());                // site: floats
       sum<<<grid / 16, block>>>(zeros<double>());               // site: doubles
       sumAndPlace<<<grid / 16, block>>>(zeros(), zeros<int>()); // site: places
       enlist<<<grid / 16, block>>>(zeros<int>(), zeros<int>()); // site: list
       OK(cudaDeviceSynchronize());
     }},
    {"hard-coded",
     [] {
       float *data = zeros();
       hardCoded<<<n / 256, 256>>>(data); // site: hard-coded
       expect(data, 1);
     }},
    {"fragile",
     [] {
       bumpOnce(zeros());
       float *data = zeros();
       fragile<<<grid, block>>>(data); // site: fragile
       expect(data, 1);
     }},
    {"repeated",
     [] {
       float *out = zeros(), *in = zeros();
       copyUnless64<<<grid, block>>>(out, in); // site: repeated
       expect(in, 0);
       expect(out, 0);
     }},
    {"overrun",
     [] {
       float *data = zeros();
       overrun<<<grid, block>>>(data); // site: overrun
       expect(data, 1);
     }},
    {"printing",
     [] {
       greet<<<grid, block>>>(); // site: printing
       OK(cudaDeviceSynchronize());
     }},
    {"broken",
     [] {
       bumpOnce(zeros());
       broken<<<grid, block>>>(); // site: broken
       OK(cudaDeviceSynchronize());
     }},
};

int main(int, char **argv) { play(situations, argv); }
