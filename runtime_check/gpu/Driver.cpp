#include "runtime_check/gpu/Driver.h"

namespace cudalaunch::check {
namespace {

#include "Kernels.inc"

} // namespace

std::string describe(CUresult result) {
  const char *text = nullptr;
  return cuGetErrorString(result, &text) == CUDA_SUCCESS ? text : format("CUDA error %d", result);
}

void require(CUresult result, const char *action) {
  if (result != CUDA_SUCCESS)
    throw Error(action + (": " + describe(result)));
}

int attributeOf(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  require(cuDeviceGetAttribute(&value, attribute, device), "asking about the GPU");
  return value;
}

std::string nameOf(CUdevice device) {
  char name[256];
  require(cuDeviceGetName(name, sizeof name, device), "asking about the GPU");
  return name;
}

Module loadModule(const void *image) {
  CUmodule module = nullptr;
  require(cuModuleLoadData(&module, image), "loading device code");
  return Module(module);
}

std::vector<CUfunction> functionsOf(const Module &module) {
  unsigned count = 0;
  require(cuModuleGetFunctionCount(&count, module.get()), "listing kernels");
  std::vector<CUfunction> functions(count);
  if (count > 0)
    require(cuModuleEnumerateFunctions(functions.data(), count, module.get()), "listing kernels");
  return functions;
}

std::string nameOf(CUfunction function) {
  const char *name = nullptr;
  require(cuFuncGetName(&name, function), "naming a kernel");
  return name;
}

int attributeOf(CUfunction function, CUfunction_attribute attribute) {
  int value = 0;
  require(cuFuncGetAttribute(&value, attribute, function), "asking about a kernel");
  return value;
}

DeviceMemory::DeviceMemory(size_t bytes) {
  // As far as a 32-bit index into floats reaches. Addresses cost no memory.
  constexpr size_t kGap = size_t(16) << 30;
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  require(cuCtxGetDevice(&kind.location.id), "finding the GPU");
  size_t page = 0;
  require(cuMemGetAllocationGranularity(&page, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM),
          "asking for the GPU's page size");
  const size_t size = (bytes / page + 1) * page;

  CUdeviceptr first = 0;
  require(cuMemAddressReserve(&first, size + 2 * kGap, 0, 0, 0), "reserving GPU addresses");
  mapping_.reset(new CUdeviceptr(first + kGap), [=](const CUdeviceptr *address) {
    // Unlike cuMemFree, unmapping does not wait for the work that uses the memory.
    cuCtxSynchronize();
    cuMemUnmap(*address, size);
    cuMemAddressFree(first, size + 2 * kGap);
    delete address;
  });

  CUmemGenericAllocationHandle handle = 0;
  CUresult result = cuMemCreate(&handle, size, &kind, 0);
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    throw Error(format("too little GPU memory is free for %zu MiB more", size >> 20));
  require(result, "allocating GPU memory");
  result = cuMemMap(address(), size, 0, handle, 0);
  cuMemRelease(handle);
  require(result, "mapping GPU memory");
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  require(cuMemSetAccess(address(), size, &access, 1), "mapping GPU memory");
}

Queue::Queue() : kernels_(loadModule(kKernelImage)) {
  require(cuCtxGetDevice(&device_), "finding the GPU");
  CUstream stream = nullptr;
  require(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "creating a stream");
  stream_.reset(stream);
}

void Queue::wait() const { require(cuStreamSynchronize(stream()), "waiting for the GPU"); }

void Queue::launchOwn(const char *kernel, size_t blocks, unsigned threads, void **arguments) const {
  CUfunction function = nullptr;
  require(cuModuleGetFunction(&function, kernels_.get(), kernel), kernel);
  if (blocks > 0)
    require(cuLaunchKernel(function, unsigned(blocks), 1, 1, threads, 1, 1, 0, stream(), arguments,
                           nullptr),
            kernel);
}

} // namespace cudalaunch::check
