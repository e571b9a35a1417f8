// The kernel that a trial runs: the program's own, or one compiled from changed source. The latter
// has its own copies of the module's variables, which stand in for the program's during a run.
#pragma once

#include "runtime_check/replay/Buffers.h"

#include <functional>

namespace cudalaunch::check {

/// The symbols of the loaded module that holds this function.
using FindSymbols = std::function<ModuleSymbols(CUfunction)>;

class Variant {
public:
  explicit Variant(Call call) : call_(std::move(call)) {}

  /// Throws if the kernel in the file `image` cannot take the place of the call's.
  void replaceKernel(const std::string &image, const std::vector<Buffer> &variables,
                     const FindSymbols &findSymbols);

  const Call &call() const { return call_; }
  void copyVariablesIn(const Queue &queue) const;
  void copyVariablesOut(const Queue &queue) const;

private:
  struct Twin {
    CUdeviceptr programs, own;
    size_t bytes;
  };

  Call call_;
  Module module_;
  std::vector<Twin> twins_;
};

} // namespace cudalaunch::check
