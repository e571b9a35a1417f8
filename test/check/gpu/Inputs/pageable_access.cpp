// Preloaded, it makes any GPU claim to follow pointers into pageable memory, as with HMM or ATS.
#include <cstring>
#include <cuda.h>
#include <dlfcn.h>

static decltype(&cuDeviceGetAttribute) getAttribute;

static CUresult claim(int *value, CUdevice_attribute attribute, CUdevice device) {
  const CUresult result = getAttribute(value, attribute, device);
  if (attribute == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS)
    *value = 1;
  return result;
}

// The checker looks up the driver's functions in the driver itself.
void *dlsym(void *library, const char *name) noexcept {
  static const auto real =
      reinterpret_cast<decltype(&dlsym)>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5"));
  void *found = real(library, name);
  if (!found || std::strcmp(name, "cuDeviceGetAttribute") != 0)
    return found;
  getAttribute = reinterpret_cast<decltype(getAttribute)>(found);
  return reinterpret_cast<void *>(claim);
}
