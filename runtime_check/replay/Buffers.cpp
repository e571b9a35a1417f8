#include "runtime_check/replay/Buffers.h"

#include "runtime_check/core/Names.h"

#include <algorithm>
#include <cstring>

namespace cudalaunch::check {
namespace {

struct Region {
  Buffer buffer;
  Memory memory = Memory::Device;
  /// Why it cannot be saved; null if it can.
  const char *obstacle = nullptr;
  bool reached = false;

  CUdeviceptr end() const { return buffer.address + buffer.bytes; }
  bool alwaysSaved() const {
    return !obstacle && memory != Memory::Host && memory != Memory::Managed;
  }
};

using Regions = std::map<CUdeviceptr, Region>;

template <class T> std::optional<T> pointerAttribute(CUdeviceptr at, CUpointer_attribute which) {
  T value{};
  return cuPointerGetAttribute(static_cast<void *>(&value), which, at) == CUDA_SUCCESS
             ? std::optional(value)
             : std::nullopt;
}

/// Empty for an address with nothing behind it now, such as a graph's allocation.
std::optional<Region> regionOf(CUdeviceptr address, const Allocation &allocation,
                               const Inventory &inventory) {
  CUdevice device = 0;
  CUcontext context = nullptr;
  require(cuCtxGetDevice(&device), "finding the GPU");
  require(cuCtxGetCurrent(&context), "finding the context");
  Region region{{address, allocation.bytes}, allocation.memory};
  if (!pointerAttribute<unsigned>(address, CU_POINTER_ATTRIBUTE_MAPPED).value_or(0))
    return std::nullopt;

  if (allocation.memory == Memory::Shared || inventory.sharedHandles.contains(allocation.handle)) {
    region.obstacle = "memory that is shared with another process";
  } else if (allocation.memory == Memory::Host) {
    const auto mapped = pointerAttribute<CUdeviceptr>(address, CU_POINTER_ATTRIBUTE_DEVICE_POINTER);
    if (!mapped)
      return std::nullopt;
    region.buffer = {*mapped, allocation.bytes, "host memory"};
  } else if (allocation.memory == Memory::Managed) {
    region.buffer.name = "managed memory";
  } else if (pointerAttribute<int>(address, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) != device) {
    region.obstacle = "the memory of another GPU";
  } else if (allocation.memory == Memory::Mapped) {
    const CUmemLocation location{CU_MEM_LOCATION_TYPE_DEVICE, device};
    unsigned long long access = 0;
    if (cuMemGetAccess(&access, &location, address) != CUDA_SUCCESS || access == 0)
      return std::nullopt;
  } else if (CUcontext owner = pointerAttribute<CUcontext>(address, CU_POINTER_ATTRIBUTE_CONTEXT)
                                   .value_or(context);
             owner && owner != context) {
    region.obstacle = "the memory of another context";
  }
  return region;
}

Region *regionAt(Regions &regions, CUdeviceptr address) {
  const auto after = regions.upper_bound(address);
  if (after == regions.begin() || address >= std::prev(after)->second.end())
    return nullptr;
  return &std::prev(after)->second;
}

Element pointeeAt(const Parameter &parameter, size_t offset) {
  for (const Parameter &scalar : scalarsOf(parameter))
    if (scalar.kind == ParameterKind::Pointer && size_t(scalar.offset) == offset)
      return scalar.element;
  return Element::Unknown;
}

/// Marks the regions that the arguments point into, and returns a buffer for each such pointer.
std::vector<Buffer> followArguments(Regions &regions, const Inventory &inventory, const Site &site,
                                    const Call &call) {
  const bool described = site.parameters.size() == call.arguments.size();
  std::vector<Buffer> pointers;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter parameter = described ? site.parameters[i] : Parameter();
    const bool isPointer = parameter.kind == ParameterKind::Pointer;
    const std::string name =
        parameter.name.empty() ? format("argument %zu", i + 1) : "'" + parameter.name + "'";
    for (size_t offset = 0; offset + sizeof(CUdeviceptr) <= call.arguments[i].size();
         offset += sizeof(CUdeviceptr)) {
      CUdeviceptr word = 0;
      memcpy(&word, &call.arguments[i][offset], sizeof word);
      if (Region *region = regionAt(regions, word)) {
        region->reached = true;
        pointers.push_back({word, 0, name, pointeeAt(parameter, offset)});
      } else if (inventory.surfaces.contains(word)) {
        throw Error(name + " may be a surface, whose array cannot be saved");
      } else if (word && !regionAt(regions, word - 1) &&
                 (isPointer ||
                  pointerAttribute<unsigned>(word, CU_POINTER_ATTRIBUTE_MEMORY_TYPE))) {
        throw Error(name + " points to memory of unknown origin");
      }
    }
  }
  return pointers;
}

/// Marks the regions that words in the marked ones point into, for as long as that can matter.
void followMemory(const Queue &queue, Regions &regions) {
  std::vector<AddressRange> ranges;
  for (const auto &[address, region] : regions)
    ranges.push_back({address, region.end()});
  const auto undecided = [](const auto &entry) {
    return !entry.second.reached && !entry.second.alwaysSaved();
  };
  std::set<CUdeviceptr> scanned;
  while (std::ranges::any_of(regions, undecided)) {
    std::vector<Chunk> chunks;
    for (const auto &[address, region] : regions)
      if (region.reached && !region.obstacle && scanned.insert(address).second)
        std::ranges::copy(chunksOf(region.buffer), std::back_inserter(chunks));
    if (chunks.empty())
      return;
    const DeviceMemory table = queue.upload(chunks), sorted = queue.upload(ranges);
    const DeviceMemory marks = queue.upload(std::vector<uint8_t>(ranges.size()));
    queue.launch("findPointers", chunks.size(), kChunkThreads, table.address(), sorted.address(),
                 uint32_t(ranges.size()), marks.address());
    const std::vector<uint8_t> found = queue.download<uint8_t>(marks, ranges.size());
    for (size_t i = 0; i < found.size(); ++i)
      regions.at(ranges[i].begin).reached |= found[i] != 0;
  }
}

void requireRoom(const Regions &regions) {
  size_t needed = 0, free = 0, total = 0;
  // Copying managed memory also brings it to the GPU.
  for (const auto &[address, region] : regions)
    if (region.alwaysSaved() || (region.reached && !region.obstacle))
      needed += region.buffer.bytes * (region.memory == Memory::Managed ? 2 : 1);
  require(cuMemGetInfo(&free, &total), "asking for free memory");
  if (needed > free)
    throw Error(format("too little memory for the copy: it takes %zu MiB, and %zu MiB are free",
                       needed >> 20, free >> 20));
}

} // namespace

std::vector<Buffer> variablesOf(CUfunction function, const ModuleSymbols &symbols) {
  CUmodule module = nullptr;
  require(cuFuncGetModule(&module, function), "finding the kernel's module");
  std::vector<Buffer> variables;
  for (const std::string &symbol : symbols.variables) {
    Buffer &variable = variables.emplace_back(Buffer{.name = "'" + plainName(symbol) + "'"});
    require(cuModuleGetGlobal(&variable.address, &variable.bytes, module, symbol.c_str()),
            ("finding the variable " + variable.name).c_str());
  }
  return variables;
}

std::vector<Buffer> buffersToSave(const Queue &queue, const Inventory &inventory, const Site &site,
                                  const Call &call, const std::vector<Buffer> &variables) {
  Regions regions;
  for (const auto &[address, allocation] : inventory.allocations)
    if (const std::optional<Region> region = regionOf(address, allocation, inventory))
      regions[region->buffer.address] = *region;
  for (const Buffer &variable : variables)
    regions[variable.address] = {.buffer = variable, .reached = true};

  std::vector<Buffer> pointers = followArguments(regions, inventory, site, call);
  requireRoom(regions);
  followMemory(queue, regions);
  requireRoom(regions);

  // A framework keeps many tensors in one allocation, so each argument starts a buffer of its own.
  std::ranges::stable_sort(pointers, {}, &Buffer::address);
  std::vector<Buffer> buffers;
  auto pointer = pointers.begin();
  for (const auto &[address, region] : regions) {
    if (region.reached && region.obstacle)
      throw Error(std::string("the kernel can reach ") + region.obstacle);
    if (!region.reached && !region.alwaysSaved())
      continue;
    buffers.push_back(region.buffer);
    for (; pointer != pointers.end() && pointer->address < region.end(); ++pointer) {
      buffers.back().bytes = pointer->address - buffers.back().address;
      buffers.push_back(*pointer);
      buffers.back().bytes = region.end() - pointer->address;
    }
  }
  std::erase_if(buffers, [](const Buffer &buffer) { return buffer.bytes == 0; });
  return buffers;
}

std::vector<Chunk> chunksOf(const Buffer &buffer) {
  std::vector<Chunk> chunks;
  // Cut at aligned addresses, so that no element or pointer lies across two chunks.
  for (uint64_t at = buffer.address, end = at + buffer.bytes, next = 0; at < end; at = next) {
    next = std::min(end, at / kChunkBytes * kChunkBytes + kChunkBytes);
    chunks.push_back({at, 0, 0, uint32_t(next - at), buffer.element});
  }
  return chunks;
}

} // namespace cudalaunch::check
