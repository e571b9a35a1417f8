// The driver API with exceptions and owners. The runtime API is avoided: a second copy of it has no
// place inside someone else's program.
#pragma once

#include "runtime_check/core/Geometry.h"
#include "runtime_check/core/Support.h"
#include "runtime_check/gpu/DriverApi.h"

#include <memory>

namespace cudalaunch::check {

std::string describe(CUresult result);
/// Throws an `Error` that names `action` unless the call succeeded.
void require(CUresult result, const char *action);

template <auto &Release> struct Releaser {
  template <class T> void operator()(T *handle) const { Release(handle); }
};
using Stream = std::unique_ptr<CUstream_st, Releaser<cuStreamDestroy>>;
using GpuEvent = std::unique_ptr<CUevent_st, Releaser<cuEventDestroy>>;
using Module = std::unique_ptr<CUmod_st, Releaser<cuModuleUnload>>;

std::string nameOf(CUdevice device);
int attributeOf(CUdevice device, CUdevice_attribute attribute);

Module loadModule(const void *image);
std::vector<CUfunction> functionsOf(const Module &module);
std::string nameOf(CUfunction function);
int attributeOf(CUfunction function, CUfunction_attribute attribute);

/// Lies far from all other memory, so that a trial which overruns a buffer faults, and cannot spoil
/// the copy from which the program's memory is restored.
class DeviceMemory {
public:
  DeviceMemory() = default;
  explicit DeviceMemory(size_t bytes);

  CUdeviceptr address() const { return mapping_ ? *mapping_ : 0; }

private:
  std::shared_ptr<const CUdeviceptr> mapping_;
};

/// A stream of the checker's own in the current context, and the kernels of Kernels.cu.
class Queue {
public:
  Queue();

  CUstream stream() const { return stream_.get(); }
  CUdevice device() const { return device_; }
  int attribute(CUdevice_attribute which) const { return attributeOf(device_, which); }
  void wait() const;

  /// The arguments must have exactly the types of the kernel's parameters.
  template <class... Arguments>
  void launch(const char *kernel, size_t blocks, unsigned threads, Arguments... arguments) const {
    void *pointers[] = {&arguments..., nullptr};
    launchOwn(kernel, blocks, threads, pointers);
  }

  template <class T> DeviceMemory upload(const std::vector<T> &values) const {
    DeviceMemory memory(values.size() * sizeof(T));
    require(cuMemcpyHtoDAsync(memory.address(), values.data(), values.size() * sizeof(T), stream()),
            "copying to the GPU");
    return memory;
  }

  template <class T> std::vector<T> download(const DeviceMemory &memory, size_t count) const {
    std::vector<T> values(count);
    require(cuMemcpyDtoHAsync(values.data(), memory.address(), count * sizeof(T), stream()),
            "copying from the GPU");
    wait();
    return values;
  }

private:
  void launchOwn(const char *kernel, size_t blocks, unsigned threads, void **arguments) const;

  CUdevice device_ = 0;
  Stream stream_;
  Module kernels_;
};

} // namespace cudalaunch::check
