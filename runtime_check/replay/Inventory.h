// What the program holds on the GPU, learnt by watching its calls to the driver. CUPTI's checkpoint
// API can restore memory but not show it, and results have to be compared.
#pragma once

#include <cupti.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace cudalaunch::check {

enum class Memory : uint8_t {
  Device,
  /// Device memory placed by `cuMemMap`.
  Mapped,
  /// A module's variable whose address the program asked for.
  Variable,
  Host,
  Managed,
  /// Other processes may write to it.
  Shared,
};

struct Allocation {
  size_t bytes = 0;
  Memory memory = Memory::Device;
  CUcontext context = nullptr;
  CUmemGenericAllocationHandle handle = 0;
};

struct ModuleSymbols {
  std::set<std::string, std::less<>> functions;
  /// `__device__`, `__managed__` and `__constant__` variables, without the compiler's own.
  std::vector<std::string> variables;
  bool usesHeap = false, mayPrint = false;
};

struct Inventory {
  std::map<CUdeviceptr, Allocation> allocations;
  std::set<CUmemGenericAllocationHandle> sharedHandles;
  std::set<CUsurfObject> surfaces;
  std::set<CUcontext> contexts;
  /// How many streams are being captured into graphs.
  int captures = 0;

  void noteCall(CUpti_CallbackId id, const CUpti_CallbackData &call);
  void forgetContext(CUcontext context);
};

ModuleSymbols symbolsOf(std::string_view cubin);

} // namespace cudalaunch::check
