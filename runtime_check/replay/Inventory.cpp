#include "runtime_check/replay/Inventory.h"

#include "runtime_check/core/Elf.h"

#include <ranges>

namespace cudalaunch::check {
namespace {

// A per-thread form (_ptsz) has the same parameters as the plain one.
#define CALL(name) CUPTI_DRIVER_TRACE_CBID_##name
#define PARAMETERS(name) (*static_cast<const name##_params *>(call.functionParams))

constexpr const char *kExported = "memory that is shared with another process",
                     *kImported = "memory that was imported from another process",
                     *kExternal = "external memory, which another API or process owns",
                     *kGraphics = "the memory of a graphics resource",
                     *kMulticast = "multicast memory, to which other GPUs write",
                     *kOtherDevice = "memory that is open to another device (RDMA, dma-buf or I/O)",
                     *kInherited = "pinned host memory that is shared with a forked process";

CUdeviceptr addressOf(const void *host) { return reinterpret_cast<CUdeviceptr>(host); }

auto overlapping(std::map<CUdeviceptr, Allocation> &allocations, CUdeviceptr address,
                 size_t bytes) {
  auto first = allocations.lower_bound(address);
  if (first != allocations.begin() &&
      std::prev(first)->first + std::prev(first)->second.bytes > address)
    --first;
  return std::ranges::subrange(first, allocations.lower_bound(address + bytes));
}

void forgetArray(Inventory &inventory, const void *array) {
  const auto goes = [&](const void *other) {
    const auto own = inventory.ownArrays.find(other);
    return other == array || (own != inventory.ownArrays.end() && own->second == array);
  };
  std::erase_if(inventory.surfaces, [&](const auto &entry) { return goes(entry.second); });
  std::erase_if(inventory.ownArrays, [&](const auto &entry) { return goes(entry.first); });
}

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
    inventory.surfaces.erase({call.context, PARAMETERS(cuSurfObjectDestroy).surfObject});
    break;
  case CALL(cuArrayDestroy):
    return forgetArray(inventory, PARAMETERS(cuArrayDestroy).hArray);
  case CALL(cuMipmappedArrayDestroy):
    return forgetArray(inventory, PARAMETERS(cuMipmappedArrayDestroy).hMipmappedArray);
  default:
    break;
  }
}

void noteAllocation(Inventory &inventory, CUpti_CallbackId id, const CUpti_CallbackData &call) {
  const auto place = [&](CUdeviceptr address, const Allocation &allocation) {
    if (!address || !allocation.bytes)
      return;
    // Some memory goes with no call that names its address, as a graphics resource's does.
    const auto stale = overlapping(inventory.allocations, address, allocation.bytes);
    inventory.allocations.erase(stale.begin(), stale.end());
    inventory.allocations[address] = allocation;
  };
  const auto add = [&](CUdeviceptr address, size_t bytes, Memory memory = Memory::Allocated,
                       const char *obstacle = nullptr) {
    place(address, {bytes, memory, call.context, obstacle});
  };
  const auto addDevice = [&](const auto &p) { add(*p.dptr, p.bytesize); };
  const auto addImported = [&](const CUdeviceptr *address, const char *obstacle) {
    add(address ? *address : 0, 1, Memory::Imported, obstacle);
  };
  switch (id) {
  case CALL(cuMemAlloc_v2):
    return addDevice(PARAMETERS(cuMemAlloc_v2));
  case CALL(cuMemAllocManaged):
    return addDevice(PARAMETERS(cuMemAllocManaged));
  case CALL(cuMemAllocAsync):
  case CALL(cuMemAllocAsync_ptsz):
    return addDevice(PARAMETERS(cuMemAllocAsync));
  case CALL(cuMemAllocFromPoolAsync):
  case CALL(cuMemAllocFromPoolAsync_ptsz):
    return addDevice(PARAMETERS(cuMemAllocFromPoolAsync));
  case CALL(cuMemAllocPitch_v2): {
    const auto &p = PARAMETERS(cuMemAllocPitch_v2);
    return add(*p.dptr, *p.pPitch * p.Height);
  }
  case CALL(cuMemHostAlloc):
    return add(addressOf(*PARAMETERS(cuMemHostAlloc).pp), PARAMETERS(cuMemHostAlloc).bytesize,
               Memory::Pinned);
  case CALL(cuMemAllocHost_v2):
    return add(addressOf(*PARAMETERS(cuMemAllocHost_v2).pp), PARAMETERS(cuMemAllocHost_v2).bytesize,
               Memory::Pinned);
  case CALL(cuMemHostRegister_v2): {
    const auto &p = PARAMETERS(cuMemHostRegister_v2);
    return add(addressOf(p.p), p.bytesize, Memory::Registered,
               p.Flags & CU_MEMHOSTREGISTER_IOMEMORY ? kOtherDevice : nullptr);
  }
  case CALL(cuMemMap): {
    const auto &p = PARAMETERS(cuMemMap);
    const char *obstacle = inventory.handles.try_emplace(p.handle, kUnknownOrigin).first->second;
    return place(p.ptr, {p.size, Memory::Mapped, nullptr, obstacle, p.handle});
  }
  case CALL(cuIpcOpenMemHandle):
  case CALL(cuIpcOpenMemHandle_v2):
    return addImported(PARAMETERS(cuIpcOpenMemHandle_v2).pdptr, kImported);
  case CALL(cuMemPoolImportPointer):
    return addImported(PARAMETERS(cuMemPoolImportPointer).ptr_out, kImported);
  case CALL(cuExternalMemoryGetMappedBuffer):
    return addImported(PARAMETERS(cuExternalMemoryGetMappedBuffer).devPtr, kExternal);
  case CALL(cuGraphicsResourceGetMappedPointer_v2):
    return addImported(PARAMETERS(cuGraphicsResourceGetMappedPointer_v2).pDevPtr, kGraphics);
  default:
    return;
  }
}

void noteSharing(Inventory &inventory, CUpti_CallbackId id, const CUpti_CallbackData &call) {
  const auto shareHandle = [&](CUmemGenericAllocationHandle handle, const char *obstacle) {
    inventory.handles[handle] = obstacle;
    for (Allocation &allocation : inventory.allocations | std::views::values)
      if (allocation.memory == Memory::Mapped && allocation.handle == handle)
        allocation.obstacle = obstacle;
  };
  const auto share = [&](CUdeviceptr address, size_t bytes, const char *obstacle) {
    for (auto &[start, allocation] : overlapping(inventory.allocations, address, bytes))
      if (allocation.memory == Memory::Mapped)
        shareHandle(allocation.handle, obstacle);
      else
        allocation.obstacle = obstacle;
  };
  switch (id) {
  case CALL(cuMemCreate):
    inventory.handles[*PARAMETERS(cuMemCreate).handle] = nullptr;
    return;
  case CALL(cuIpcGetMemHandle):
    return share(PARAMETERS(cuIpcGetMemHandle).dptr, 1, kExported);
  case CALL(cuMemPoolExportPointer):
    return share(PARAMETERS(cuMemPoolExportPointer).ptr, 1, kExported);
  case CALL(cuMemExportToShareableHandle):
    return shareHandle(PARAMETERS(cuMemExportToShareableHandle).handle, kExported);
  case CALL(cuMemImportFromShareableHandle):
    return shareHandle(*PARAMETERS(cuMemImportFromShareableHandle).handle, kImported);
  case CALL(cuMulticastCreate):
    return shareHandle(*PARAMETERS(cuMulticastCreate).mcHandle, kMulticast);
  case CALL(cuMulticastBindMem):
    return shareHandle(PARAMETERS(cuMulticastBindMem).memHandle, kMulticast);
  case CALL(cuMulticastBindAddr):
    return share(PARAMETERS(cuMulticastBindAddr).memptr, PARAMETERS(cuMulticastBindAddr).size,
                 kMulticast);
  case CALL(cuMemGetHandleForAddressRange): {
    const auto &p = PARAMETERS(cuMemGetHandleForAddressRange);
    return share(p.dptr, p.size, kOtherDevice);
  }
  // GPUDirect RDMA pins memory outside CUDA, but asks for this attribute first.
  case CALL(cuPointerSetAttribute):
    if (const auto &p = PARAMETERS(cuPointerSetAttribute);
        p.attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS && *static_cast<const char *>(p.value))
      share(p.ptr, 1, kOtherDevice);
    return;
  default:
    return;
  }
}

void noteOtherState(Inventory &inventory, CUpti_CallbackId id, const CUpti_CallbackData &call) {
  switch (id) {
  case CALL(cuArrayCreate_v2):
    inventory.ownArrays[*PARAMETERS(cuArrayCreate_v2).pHandle] = nullptr;
    return;
  case CALL(cuArray3DCreate_v2):
    inventory.ownArrays[*PARAMETERS(cuArray3DCreate_v2).pHandle] = nullptr;
    return;
  case CALL(cuMipmappedArrayCreate):
    inventory.ownArrays[*PARAMETERS(cuMipmappedArrayCreate).pHandle] = nullptr;
    return;
  case CALL(cuMipmappedArrayGetLevel):
    if (const auto &p = PARAMETERS(cuMipmappedArrayGetLevel);
        inventory.ownArrays.contains(p.hMipmappedArray))
      inventory.ownArrays[*p.pLevelArray] = p.hMipmappedArray;
    return;
  case CALL(cuSurfObjectCreate): {
    const auto &p = PARAMETERS(cuSurfObjectCreate);
    inventory.surfaces[{call.context, *p.pSurfObject}] = p.pResDesc->res.array.hArray;
    return;
  }
  case CALL(cuSurfRefSetArray): {
    const auto &p = PARAMETERS(cuSurfRefSetArray);
    inventory.surfaces[{call.context, addressOf(p.hSurfRef)}] = p.hArray;
    return;
  }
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
    noteSharing(*this, id, call);
    noteOtherState(*this, id, call);
  }
}

void Inventory::noteModule(const ModuleSymbols &symbols) {
  hasHeap |= symbols.usesHeap;
  variableSizes.insert(symbols.variableSizes.begin(), symbols.variableSizes.end());
}

// The driver maps its host memory with MAP_SHARED, so the child gets no copy of its own.
void Inventory::noteFork() {
  for (Allocation &allocation : allocations | std::views::values)
    if (allocation.memory == Memory::Pinned)
      allocation.obstacle = kInherited;
}

void Inventory::forgetContext(CUcontext context) {
  contexts.erase(context);
  std::erase_if(surfaces, [&](const auto &entry) { return entry.first.first == context; });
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
    if (isData)
      symbols.variableSizes.insert(bytes);
    if (isFunction && !isImported)
      symbols.functions.emplace(name);
    else if (isData && bytes > 0 && !isCompilers)
      symbols.variables.emplace_back(name);
  }
  return symbols;
}

} // namespace cudalaunch::check
