#include "runtime_check/replay/Cupti.h"

#include "runtime_check/core/CuptiSearch.h"
#include "runtime_check/core/Support.h"

#include <algorithm>
#include <dlfcn.h>
#include <filesystem>

namespace cudalaunch::check {
namespace {

constexpr const char *kCuptiVariable = "CUDALAUNCH_CUPTI";
/// The CUDA versions whose records and callbacks are known to be laid out as ours.
constexpr int kOldestMajor = 12, kNewestMajor = std::max(13, CUDA_VERSION / 1000);
/// That of CUDA 12.4. An older CUPTI does not report all the calls that a replay must see.
constexpr uint32_t kLeastApiVersion = 22;

template <class Function> void bind(Function *&function, void *library, const char *name) {
  function = reinterpret_cast<Function *>(dlsym(library, name));
  if (!function)
    throw Error(format("CUPTI does not load: %s", dlerror()));
}

bool isRecent(void *library) {
  decltype(&cuptiGetVersion) getVersion = nullptr;
  bind(getVersion, library, "cuptiGetVersion");
  uint32_t version = 0;
  return getVersion(&version) == CUPTI_SUCCESS && version >= kLeastApiVersion;
}

/// Null if it does not load, or is too old.
void *tryOpen(const std::string &file, int major, int flags = 0) {
  void *library = dlopen(file.c_str(), RTLD_LAZY | flags);
  return library && (major > kOldestMajor || isRecent(library)) ? library : nullptr;
}

std::string sonameOf(int major) { return format("libcupti.so.%d", major); }

std::string ownPrefix() {
  Dl_info self;
  dladdr(reinterpret_cast<void *>(&loadCupti), &self);
  return std::filesystem::path(self.dli_fname).parent_path() / "../..";
}

void *openNamed(const char *file) {
  void *library = dlopen(file, RTLD_LAZY);
  if (!library)
    throw Error(format("%s does not load: %s", kCuptiVariable, dlerror()));
  if (!isRecent(library))
    throw Error(format("%s names a CUPTI older than that of CUDA 12.4", kCuptiVariable));
  return library;
}

void *search(int newest) {
  // PyTorch brings its own, and only one CUPTI can attach to the driver.
  for (int major = newest; major >= kOldestMajor; --major)
    if (void *library = tryOpen(sonameOf(major), major, RTLD_NOLOAD))
      return library;
  for (int major = newest; major >= kOldestMajor; --major) {
    if (void *library = tryOpen(sonameOf(major), major))
      return library;
    for (const std::string &file : cuptiFiles(sonameOf(major), ownPrefix()))
      if (void *library = tryOpen(file, major))
        return library;
  }
  throw Error(format("found no CUPTI of CUDA 12.4 to %d.x; install the CUDA Toolkit, run `pip "
                     "install %s`, or name a %s in %s",
                     newest, newest == 12 ? "nvidia-cuda-cupti-cu12" : "nvidia-cuda-cupti",
                     sonameOf(newest).c_str(), kCuptiVariable));
}

} // namespace

void loadCupti() {
  // CUPTI runs on no driver of an earlier major version.
  const int newest = std::min(driverVersion() / 1000, kNewestMajor);
  const char *named = getenv(kCuptiVariable);
  void *library = named && *named ? openNamed(named) : search(newest);
#define BIND(name) bind(name, library, #name);
  CUDALAUNCH_EACH_CUPTI_FUNCTION(BIND)
#undef BIND
}

} // namespace cudalaunch::check
