#include "runtime_check/replay/Regions.h"

#include <ranges>

namespace cudalaunch::check {
namespace {

template <class T> std::optional<T> pointerAttribute(CUdeviceptr at, CUpointer_attribute which) {
  T value{};
  return cuPointerGetAttribute(static_cast<void *>(&value), which, at) == CUDA_SUCCESS
             ? std::optional(value)
             : std::nullopt;
}

bool isMapped(CUdeviceptr at) {
  return pointerAttribute<unsigned>(at, CU_POINTER_ATTRIBUTE_MAPPED).value_or(0) != 0;
}

bool isManaged(CUdeviceptr at) {
  return pointerAttribute<unsigned>(at, CU_POINTER_ATTRIBUTE_IS_MANAGED).value_or(0) != 0;
}

CUcontext ownerOf(CUdeviceptr at) {
  return pointerAttribute<CUcontext>(at, CU_POINTER_ATTRIBUTE_CONTEXT).value_or(nullptr);
}

/// The allocation or variable around an address; for `cuMemMap`, the whole reservation.
std::pair<CUdeviceptr, size_t> rangeOf(CUdeviceptr at) {
  return {pointerAttribute<CUdeviceptr>(at, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR).value_or(at),
          pointerAttribute<size_t>(at, CU_POINTER_ATTRIBUTE_RANGE_SIZE).value_or(1)};
}

} // namespace

Regions::Regions(const Inventory &inventory, const std::vector<Buffer> &roots)
    : inventory_(inventory), space_(readFile("/proc/self/maps")) {
  require(cuCtxGetDevice(&device_), "finding the GPU");
  require(cuCtxGetCurrent(&context_), "finding the context");
  seesPageable_ = attributeOf(device_, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0;

  CUdeviceptr group = 0, groupEnd = 0;
  for (const auto &[address, allocation] : inventory.allocations) {
    std::optional<Region> region = regionOf(address, allocation);
    if (!region)
      continue;
    if (allocation.memory == Memory::Mapped || allocation.memory == Memory::Registered) {
      const auto [start, bytes] = rangeOf(address);
      region->group = group = start > groupEnd ? start : group;
      groupEnd = start + bytes;
    }
    regions_[region->buffer.address] = *region;
  }
  for (const Buffer &root : roots) {
    Region &region = regions_[root.address] = {.buffer = root, .reached = true};
    region.buffer.hostVisible = region.managed = isManaged(root.address);
  }
}

std::optional<Region> Regions::regionOf(CUdeviceptr address, const Allocation &allocation) const {
  if (!isMapped(address))
    return std::nullopt;
  Region region{{address, allocation.bytes}, allocation.obstacle};
  Buffer &buffer = region.buffer;
  if (allocation.memory == Memory::Imported)
    std::tie(buffer.address, buffer.bytes) = rangeOf(address);
  const auto refuse = [&](const char *obstacle) {
    region.obstacle = region.obstacle ? region.obstacle : obstacle;
  };

  if (isManaged(address)) {
    buffer.name = "managed memory";
    buffer.hostVisible = region.managed = true;
    return region;
  }
  if (pointerAttribute<unsigned>(address, CU_POINTER_ATTRIBUTE_MEMORY_TYPE) == CU_MEMORYTYPE_HOST) {
    buffer.name = "host memory";
    buffer.hostVisible = true;
    if (allocation.memory == Memory::Registered && space_.isShared(address, buffer.bytes))
      refuse("host memory that may be shared with another process (MAP_SHARED)");
    if (allocation.memory == Memory::Registered || allocation.memory == Memory::Pinned) {
      const auto onGpu =
          pointerAttribute<CUdeviceptr>(address, CU_POINTER_ATTRIBUTE_DEVICE_POINTER);
      if (!onGpu)
        return std::nullopt;
      buffer.address = *onGpu;
    }
  } else if (pointerAttribute<int>(address, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) != device_) {
    refuse("the memory of another GPU");
  } else if (CUcontext owner = ownerOf(address); owner && owner != context_) {
    refuse("the memory of another context");
  }
  const unsigned access = pointerAttribute<unsigned>(address, CU_POINTER_ATTRIBUTE_ACCESS_FLAGS)
                              .value_or(CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE);
  region.readable = access != CU_POINTER_ATTRIBUTE_ACCESS_FLAG_NONE;
  region.writable = access == CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE;
  return region;
}

Region *Regions::at(CUdeviceptr address) {
  const auto after = regions_.upper_bound(address);
  if (after == regions_.begin() || address >= std::prev(after)->second.end())
    return nullptr;
  return &std::prev(after)->second;
}

Region *Regions::discover(CUdeviceptr address) {
  if (!isMapped(address))
    return nullptr;
  // No call announces a module's variables, but the driver knows the bounds of each.
  const auto [start, bytes] = rangeOf(address);
  const bool isVariable =
      inventory_.variableSizes.contains(bytes) && (ownerOf(address) || isManaged(address));
  std::optional<Region> region = isVariable ? regionOf(start, {bytes}) : std::nullopt;
  if (region && region->buffer.address == start) {
    region->buffer.name = "a variable that a pointer leads to";
    return &(regions_[start] = *region);
  }
  return &(regions_[address] = {{address, 1}, kUnknownOrigin});
}

const Region *Regions::reach(CUdeviceptr word) {
  Region *region = at(word);
  if (!region)
    region = discover(word);
  if (!region)
    region = at(word - 1);
  if (!region)
    region = discover(word - 1);
  if (!region || region->reached)
    return region;
  region->reached = true;
  if (region->group)
    for (Region &other : regions_ | std::views::values)
      other.reached |= other.group == region->group;
  return region;
}

const char *Regions::obstacleAt(CUdeviceptr word) const {
  const Mapping *mapping = space_.at(word);
  if (!mapping || mapping->executable)
    return nullptr;
  if (mapping->readable)
    return seesPageable_ ? "pageable host memory, whose bounds are not known" : nullptr;
  // The driver tells of the heap's addresses as little as of freed ones.
  return inventory_.hasHeap ? "the device heap, which cannot be saved" : nullptr;
}

} // namespace cudalaunch::check
