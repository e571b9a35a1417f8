// memory KIND ROUTE: adds 1 to one kind of memory, which the kernel is given directly or finds
// through pointers in device memory. A replay that leaves a trace adds more.
#include "include/subject.cuh"

#include <atomic>
#include <cstring>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

// In other_module.cu and heap_module.cu.
float *addressOfVariable(const char *kind);
float *allocateOnHeap();

constexpr int count = 1024;

struct Link {
  const Link *next;
  float *data;
};

__global__ void touch(float *data, const Link *link, long offset, int count) {
  for (; link; link = link->next)
    data = link->data;
  if (self() < count)
    data[offset + self()] += 1;
}

__global__ void copyOut(float *to, const float *from) { to[self()] = from[self()]; }
__global__ void clear(float *data) { data[self()] = 0; }

std::string route;

const Link *chainTo(float *data, int length) {
  Link link{nullptr, data}, *first = nullptr;
  for (int i = 0; i < length; ++i, link = {first, nullptr}) {
    OK(cudaMalloc(&first, sizeof link));
    OK(cudaMemcpy(first, &link, sizeof link, cudaMemcpyHostToDevice));
  }
  return first;
}

void launch(float *data, long offset, int touched) {
  const Link *link = chainTo(data, route == "direct" ? 0 : route == "stored" ? 2 : 50);
  touch<<<count / block, block>>>(link ? nullptr : data, link, offset, touched); // site: touch
  OK(cudaDeviceSynchronize());
}

// Kernels clear and read the memory, since no copy may touch the device heap.
void use(float *data, long offset = 0) {
  float *other = zeros(), *result = zeros();
  clear<<<1, count>>>(data + offset);
  if (route == "unrelated") {
    touch<<<count / block, block>>>(other, nullptr, 0, count);
    return expect(other, 1, count);
  }
  launch(data, offset, count);
  copyOut<<<1, count>>>(result, data + offset);
  expect(result, 1, count);
}

CUmemGenericAllocationHandle create(CUmemLocationType place = CU_MEM_LOCATION_TYPE_DEVICE) {
  const CUmemAllocationProp kind{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                 .location = {place, 0}};
  CUmemGenericAllocationHandle handle;
  OK(cudaFree(nullptr));
  OK(cuMemCreate(&handle, bytes, &kind, 0));
  return handle;
}

/// One after the other, in one reservation.
float *map(const std::vector<CUmemGenericAllocationHandle> &handles,
           CUmemAccess_flags flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE) {
  const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, 0}, flags};
  CUdeviceptr address;
  OK(cuMemAddressReserve(&address, handles.size() * bytes, 0, 0, 0));
  for (size_t i = 0; i < handles.size(); ++i)
    OK(cuMemMap(address + i * bytes, bytes, 0, handles[i], 0));
  OK(cuMemSetAccess(address, handles.size() * bytes, &access, 1));
  return reinterpret_cast<float *>(address);
}

int exportHandle(CUmemGenericAllocationHandle handle) {
  int descriptor;
  OK(cuMemExportToShareableHandle(&descriptor, handle, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                  0));
  return descriptor;
}

float *registered(int sharing) {
  void *host = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0), *data;
  OK(cudaHostRegister(host, bytes, cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&data, host, 0));
  return static_cast<float *>(data);
}

float *pinned(int length = n) {
  float *data;
  OK(cudaMallocHost(&data, length * sizeof(float)));
  return data;
}

struct PoolShare {
  int descriptor;
  cudaMemPoolPtrExportData pointer;
};

float *exportFromPool(PoolShare &share) {
  const cudaMemPoolProps kind{.allocType = cudaMemAllocationTypePinned,
                              .handleTypes = cudaMemHandleTypePosixFileDescriptor,
                              .location = {cudaMemLocationTypeDevice, 0}};
  cudaMemPool_t pool;
  float *data;
  OK(cudaMemPoolCreate(&pool, &kind));
  OK(cudaMemPoolExportToShareableHandle(&share.descriptor, pool, kind.handleTypes, 0));
  OK(cudaMallocFromPoolAsync(&data, bytes, pool, 0));
  OK(cudaDeviceSynchronize());
  OK(cudaMemPoolExportPointer(&share.pointer, data));
  return data;
}

/// Runs this program again as `kind`, which reads `message` with `receive`.
template <class T> void handOver(const char *kind, const T &message, int descriptor = -1) {
  int ends[2], ending = 1;
  OK(pipe(ends) || write(ends[1], &message, sizeof message) != sizeof message);
  if (fork() == 0) {
    dup2(ends[0], STDIN_FILENO);
    dup2(dup(descriptor), descriptor); // No longer closed on exec.
    execl("/proc/self/exe", "memory", kind, route.c_str(), nullptr);
    _exit(1);
  }
  wait(&ending);
  OK(ending);
}

template <class T> T receive() {
  T message;
  OK(read(STDIN_FILENO, &message, sizeof message) != sizeof message);
  OK(cudaFree(nullptr));
  return message;
}

/// Another thread counts in the same pinned memory, and loses no count.
void countAlongside(int pause) {
  float *data = pinned();
  volatile int *counter = reinterpret_cast<int *>(data + count);
  std::atomic<bool> done = false;
  int counted = 0;
  *counter = 0;
  std::thread counting([&] {
    for (; !done; usleep(pause), ++counted)
      *counter = *counter + 1;
  });
  use(data);
  done = true;
  counting.join();
  OK(*counter != counted);
}

const std::map<std::string, std::function<void()>> kinds = {
    {"device", [] { use(zeros()); }},
    {"pinned", [] { use(pinned()); }},
    {"registered", [] { use(registered(MAP_PRIVATE)); }},
    {"managed",
     [] {
       float *data;
       OK(cudaMallocManaged(&data, bytes));
       use(data);
     }},
    {"end-of-pinned", [] { use(pinned(count) + count, -count); }},
    {"virtual-host", [] { use(map({create(CU_MEM_LOCATION_TYPE_HOST_NUMA)})); }},
    {"next-mapping", [] { use(map({create(), create(CU_MEM_LOCATION_TYPE_HOST_NUMA)}), n); }},
    {"read-only-alias",
     [] {
       const auto handle = create();
       map({handle}, CU_MEM_ACCESS_FLAGS_PROT_READ);
       use(map({handle}));
     }},
    {"handle-used-again",
     [] {
       const auto handle = create();
       close(exportHandle(handle));
       OK(cuMemRelease(handle));
       use(map({create()}));
     }},
    {"device-variable", [] { use(addressOfVariable("device")); }},
    {"managed-variable", [] { use(addressOfVariable("managed")); }},
    {"idle-thread",
     [] {
       std::thread([] { pause(); }).detach();
       use(pinned());
     }},

    {"ipc-exported",
     [] {
       float *data = zeros();
       cudaIpcMemHandle_t handle;
       OK(cudaIpcGetMemHandle(&handle, data));
       use(data);
     }},
    {"ipc-opened",
     [] {
       cudaIpcMemHandle_t handle;
       OK(cudaIpcGetMemHandle(&handle, zeros()));
       handOver("ipc-child", handle);
     }},
    {"ipc-child",
     [] {
       void *data;
       OK(cudaIpcOpenMemHandle(&data, receive<cudaIpcMemHandle_t>(),
                               cudaIpcMemLazyEnablePeerAccess));
       use(static_cast<float *>(data) + count);
     }},
    {"handle-exported",
     [] {
       const auto handle = create();
       float *data = map({handle});
       exportHandle(handle);
       use(data);
     }},
    {"handle-imported",
     [] {
       const int descriptor = exportHandle(create());
       handOver("handle-child", descriptor, descriptor);
     }},
    {"handle-child",
     [] {
       CUmemGenericAllocationHandle handle;
       OK(cuMemImportFromShareableHandle(&handle, reinterpret_cast<void *>(long(receive<int>())),
                                         CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
       use(map({handle}));
     }},
    {"next-mapping-exported",
     [] {
       const auto handle = create();
       exportHandle(handle);
       use(map({create(), handle}), n);
     }},
    {"pool-exported",
     [] {
       PoolShare share;
       use(exportFromPool(share));
     }},
    {"pool-imported",
     [] {
       PoolShare share;
       exportFromPool(share);
       handOver("pool-child", share, share.descriptor);
     }},
    {"pool-child",
     [] {
       auto share = receive<PoolShare>();
       cudaMemPool_t pool;
       void *data;
       const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 0},
                                      cudaMemAccessFlagsProtReadWrite};
       OK(cudaMemPoolImportFromShareableHandle(&pool,
                                               reinterpret_cast<void *>(long(share.descriptor)),
                                               cudaMemHandleTypePosixFileDescriptor, 0));
       OK(cudaMemPoolSetAccess(pool, &access, 1));
       OK(cudaMemPoolImportPointer(&data, pool, &share.pointer));
       use(static_cast<float *>(data) + count);
     }},
    {"external",
     [] {
       cudaExternalMemoryHandleDesc source{.type = cudaExternalMemoryHandleTypeOpaqueFd};
       source.handle.fd = exportHandle(create());
       source.size = bytes;
       const cudaExternalMemoryBufferDesc part{.size = bytes};
       cudaExternalMemory_t memory;
       void *data;
       OK(cudaImportExternalMemory(&memory, &source));
       OK(cudaExternalMemoryGetMappedBuffer(&data, memory, &part));
       use(static_cast<float *>(data) + count);
     }},
    {"rdma",
     [] {
       float *data = zeros();
       const unsigned yes = 1;
       OK(cuPointerSetAttribute(&yes, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, CUdeviceptr(data)));
       use(data);
     }},
    {"map-shared", [] { use(registered(MAP_SHARED)); }},
    {"pinned-and-forked",
     [] {
       float *data = pinned();
       if (fork() == 0)
         _exit(0);
       use(data);
     }},
    {"heap", [] { use(allocateOnHeap()); }},
    {"graph-node",
     [] {
       cudaMemAllocNodeParams allocation{.bytesize = bytes};
       allocation.poolProps = {.allocType = cudaMemAllocationTypePinned,
                               .location = {cudaMemLocationTypeDevice, 0}};
       cudaGraph_t graph;
       cudaGraphNode_t node;
       cudaGraphExec_t executable;
       OK(cudaGraphCreate(&graph, 0));
       OK(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &allocation));
       OK(cudaGraphInstantiate(&executable, graph));
       OK(cudaGraphLaunch(executable, 0));
       use(static_cast<float *>(allocation.dptr));
     }},
    // Few systems let the kernel follow this pointer, so it only holds it.
    {"pageable", [] { launch(new float[n], 0, 0); }},
    {"busy-thread", [] { countAlongside(100); }},
    {"waking-thread", [] { countAlongside(70'000); }},
    {"numbers",
     [] {
       // Pairs that lie where the driver reserves addresses, and point to nothing.
       OK(cudaMallocAsync(new void *, 1, 0));
       std::vector<int> pairs(n, 5);
       for (int i = 2 * count; i < n; i += 2)
         pairs[i] = i * 16;
       float *data = zeros();
       OK(cudaMemcpy(data, pairs.data(), bytes, cudaMemcpyHostToDevice));
       use(data);
     }},
};

int main(int, char **argv) {
  route = argv[2];
  play(kinds, argv);
}
