#include "runtime_check/gpu/DriverApi.h"

#include "runtime_check/core/DriverVersion.h"
#include "runtime_check/gpu/Driver.h"

#include <dlfcn.h>

namespace cudalaunch::check {

int driverVersion() {
  if (!dlopen(kDriverLibrary, RTLD_LAZY))
    throw Error(dlerror());
  int version = 0;
  require(cuDriverGetVersion(&version), "no usable GPU");
  requireDriver(version, CUDA_VERSION);
  return version;
}

void *driverSymbol(const char *name) {
  static void *const driver = dlopen(kDriverLibrary, RTLD_LAZY);
  return driver ? dlsym(driver, name) : nullptr;
}

} // namespace cudalaunch::check
