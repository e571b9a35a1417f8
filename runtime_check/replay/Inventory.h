// What the program holds on the GPU, learnt by watching its calls to the driver. CUPTI's checkpoint
// API can restore memory but not show it, and results have to be compared.
//
// Only what the program was seen to create counts as its own. A way of getting memory that is not
// known here thus ends in a skipped launch, and not in a wrong restore.
#pragma once

#include "runtime_check/replay/Cupti.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace cudalaunch::check {

inline constexpr const char *kUnknownOrigin = "memory of unknown origin";

/// How the program got an allocation. Where it lies is for the driver to say.
enum class Memory : uint8_t {
  Allocated,
  /// Placed by `cuMemMap`.
  Mapped,
  /// Host memory from the driver.
  Pinned,
  /// Host memory of the program's.
  Registered,
  /// Its bounds are not known until the driver is asked.
  Imported,
};

struct Allocation {
  size_t bytes = 0;
  Memory memory = Memory::Allocated;
  CUcontext context = nullptr;
  /// What it is, if others may write to it: a restore would undo that. Null if none may.
  const char *obstacle = nullptr;
  CUmemGenericAllocationHandle handle = 0;
};

struct ModuleSymbols {
  std::set<std::string, std::less<>> functions;
  /// `__device__`, `__managed__` and `__constant__` variables, without the compiler's own.
  std::vector<std::string> variables;
  /// Of all variables, also strings and virtual tables.
  std::set<size_t> variableSizes;
  bool usesHeap = false, mayPrint = false;
};

struct Inventory {
  std::map<CUdeviceptr, Allocation> allocations;
  /// The obstacle of the memory behind each handle.
  std::map<CUmemGenericAllocationHandle, const char *> handles;
  /// The arrays that the program created, each with its mipmapped array if it is a level of one.
  std::map<const void *, const void *> ownArrays;
  /// The array of each surface object or reference.
  std::map<std::pair<CUcontext, uint64_t>, CUarray> surfaces;
  std::set<CUcontext> contexts;
  /// Over all modules that were ever loaded.
  std::set<size_t> variableSizes;
  bool hasHeap = false;
  /// How many streams are being captured into graphs.
  int captures = 0;

  void noteCall(CUpti_CallbackId id, const CUpti_CallbackData &call);
  void noteModule(const ModuleSymbols &symbols);
  void noteFork();
  void forgetContext(CUcontext context);
};

ModuleSymbols symbolsOf(std::string_view cubin);

} // namespace cudalaunch::check
