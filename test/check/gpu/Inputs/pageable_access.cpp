// Preloaded, it makes any GPU claim to follow pointers into pageable memory, as with HMM or ATS.
#include <cuda.h>
#include <dlfcn.h>

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  void *real = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuDeviceGetAttribute");
  const CUresult result =
      reinterpret_cast<decltype(&cuDeviceGetAttribute)>(real)(value, attribute, device);
  if (attribute == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS)
    *value = 1;
  return result;
}
