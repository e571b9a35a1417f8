#include "runtime_check/replay/Inventory.h"

#include "runtime_check/core/Elf.h"

namespace cudalaunch::check {
namespace {

// A per-thread form (_ptsz) has the same parameters as the plain one.
#define CALL(name) CUPTI_DRIVER_TRACE_CBID_##name
#define PARAMETERS(name) (*static_cast<const name##_params *>(call.functionParams))

CUdeviceptr addressOf(const void *host) { return reinterpret_cast<CUdeviceptr>(host); }

/// On entry, because by the exit another thread may have been given the address.
void noteRelease(Inventory &inventory, CUpti_CallbackId id, const CUpti_CallbackData &call) {
  auto &allocations = inventory.allocations;
  switch (id) {
  case CALL(cuMemFree_v2):
    allocations.erase(PARAMETERS(cuMemFree_v2).dptr);
    break;
  case CALL(cuMemFreeAsync):
  case CALL(cuMemFreeAsync_ptsz):
    allocations.erase(PARAMETERS(cuMemFreeAsync).dptr);
    break;
  case CALL(cuMemFreeHost):
    allocations.erase(addressOf(PARAMETERS(cuMemFreeHost).p));
    break;
  case CALL(cuMemHostUnregister):
    allocations.erase(addressOf(PARAMETERS(cuMemHostUnregister).p));
    break;
  case CALL(cuIpcCloseMemHandle):
    allocations.erase(PARAMETERS(cuIpcCloseMemHandle).dptr);
    break;
  case CALL(cuMemUnmap): {
    const auto &[address, bytes] = PARAMETERS(cuMemUnmap);
    allocations.erase(allocations.lower_bound(address), allocations.lower_bound(address + bytes));
    break;
  }
  case CALL(cuSurfObjectDestroy):
    inventory.surfaces.erase(PARAMETERS(cuSurfObjectDestroy).surfObject);
    break;
  case CALL(cuModuleUnload):
  case CALL(cuLibraryUnload):
    std::erase_if(allocations,
                  [](const auto &entry) { return entry.second.memory == Memory::Variable; });
    break;
  default:
    break;
  }
}

void noteAllocation(Inventory &inventory, CUpti_CallbackId id, const CUpti_CallbackData &call) {
  const auto add = [&](CUdeviceptr address, size_t bytes, Memory memory) {
    if (address && bytes)
      inventory.allocations[address] = {bytes, memory, call.context};
  };
  const auto addDevice = [&](const auto &p, Memory memory) { add(*p.dptr, p.bytesize, memory); };
  const auto addVariable = [&](const auto &p) {
    if (p.dptr && p.bytes)
      add(*p.dptr, *p.bytes, Memory::Variable);
  };
  switch (id) {
  case CALL(cuMemAlloc_v2):
    return addDevice(PARAMETERS(cuMemAlloc_v2), Memory::Device);
  case CALL(cuMemAllocManaged):
    return addDevice(PARAMETERS(cuMemAllocManaged), Memory::Managed);
  case CALL(cuMemAllocAsync):
  case CALL(cuMemAllocAsync_ptsz):
    return addDevice(PARAMETERS(cuMemAllocAsync), Memory::Device);
  case CALL(cuMemAllocFromPoolAsync):
  case CALL(cuMemAllocFromPoolAsync_ptsz):
    return addDevice(PARAMETERS(cuMemAllocFromPoolAsync), Memory::Device);
  case CALL(cuMemAllocPitch_v2): {
    const auto &p = PARAMETERS(cuMemAllocPitch_v2);
    return add(*p.dptr, *p.pPitch * p.Height, Memory::Device);
  }
  case CALL(cuMemHostAlloc):
    return add(addressOf(*PARAMETERS(cuMemHostAlloc).pp), PARAMETERS(cuMemHostAlloc).bytesize,
               Memory::Host);
  case CALL(cuMemAllocHost_v2):
    return add(addressOf(*PARAMETERS(cuMemAllocHost_v2).pp), PARAMETERS(cuMemAllocHost_v2).bytesize,
               Memory::Host);
  case CALL(cuMemHostRegister_v2):
    return add(addressOf(PARAMETERS(cuMemHostRegister_v2).p),
               PARAMETERS(cuMemHostRegister_v2).bytesize, Memory::Host);
  case CALL(cuMemMap): {
    const auto &p = PARAMETERS(cuMemMap);
    inventory.allocations[p.ptr] = {p.size, Memory::Mapped, nullptr, p.handle};
    return;
  }
  case CALL(cuModuleGetGlobal_v2):
    return addVariable(PARAMETERS(cuModuleGetGlobal_v2));
  case CALL(cuLibraryGetGlobal):
    return addVariable(PARAMETERS(cuLibraryGetGlobal));
  default:
    return;
  }
}

void noteOtherState(Inventory &inventory, CUpti_CallbackId id, const CUpti_CallbackData &call) {
  const auto share = [&](CUdeviceptr address) {
    const auto after = inventory.allocations.upper_bound(address);
    if (after != inventory.allocations.begin())
      std::prev(after)->second.memory = Memory::Shared;
  };
  switch (id) {
  case CALL(cuIpcGetMemHandle):
    return share(PARAMETERS(cuIpcGetMemHandle).dptr);
  case CALL(cuMemPoolExportPointer):
    return share(PARAMETERS(cuMemPoolExportPointer).ptr);
  case CALL(cuMemExportToShareableHandle):
    inventory.sharedHandles.insert(PARAMETERS(cuMemExportToShareableHandle).handle);
    return;
  case CALL(cuMemImportFromShareableHandle):
    inventory.sharedHandles.insert(*PARAMETERS(cuMemImportFromShareableHandle).handle);
    return;
  case CALL(cuSurfObjectCreate):
    inventory.surfaces.insert(*PARAMETERS(cuSurfObjectCreate).pSurfObject);
    return;
  case CALL(cuStreamBeginCapture_v2):
  case CALL(cuStreamBeginCapture_v2_ptsz):
  case CALL(cuStreamBeginCaptureToGraph):
  case CALL(cuStreamBeginCaptureToGraph_ptsz):
    ++inventory.captures;
    return;
  default:
    return;
  }
}

bool endsCapture(CUpti_CallbackId id, CUresult result) {
  return (id == CALL(cuStreamEndCapture) || id == CALL(cuStreamEndCapture_ptsz)) &&
         (result == CUDA_SUCCESS || result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
          result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED);
}

#undef CALL
#undef PARAMETERS

} // namespace

void Inventory::noteCall(CUpti_CallbackId id, const CUpti_CallbackData &call) {
  if (call.callbackSite == CUPTI_API_ENTER)
    return noteRelease(*this, id, call);
  if (!call.functionReturnValue)
    return;
  const CUresult result = *static_cast<const CUresult *>(call.functionReturnValue);
  captures -= endsCapture(id, result);
  if (result == CUDA_SUCCESS) {
    noteAllocation(*this, id, call);
    noteOtherState(*this, id, call);
  }
}

void Inventory::forgetContext(CUcontext context) {
  contexts.erase(context);
  std::erase_if(allocations, [&](const auto &entry) { return entry.second.context == context; });
}

ModuleSymbols symbolsOf(std::string_view cubin) {
  ModuleSymbols symbols;
  for (const auto &[name, section, isFunction, bytes] : elfSymbols(cubin)) {
    const bool isData = section.starts_with(".nv.global") || section == ".nv.constant3";
    const bool isCompilers = name.starts_with('$') || name.starts_with("__unnamed_") ||
                             name.starts_with("__cudart_") || name.starts_with("__const");
    const bool isImported = isFunction && section.empty();
    symbols.usesHeap |= isImported && (name == "malloc" || name == "free");
    symbols.mayPrint |= isImported && name == "vprintf";
    if (isFunction && !isImported)
      symbols.functions.emplace(name);
    else if (isData && bytes > 0 && !isCompilers)
      symbols.variables.emplace_back(name);
  }
  return symbols;
}

} // namespace cudalaunch::check
