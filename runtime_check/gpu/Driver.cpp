#include "runtime_check/gpu/Driver.h"

#include <algorithm>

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
  const CUresult result = cuMemAlloc(&address_, std::max<size_t>(bytes, 1));
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    throw Error(format("too little GPU memory is free for %zu MiB more", (bytes >> 20) + 1));
  require(result, "allocating GPU memory");
}

DeviceMemory::~DeviceMemory() {
  if (address_)
    cuMemFree(address_);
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
