#include "runtime_check/replay/Reach.h"

#include <algorithm>
#include <cstring>

namespace cudalaunch::check {
namespace {

/// A chain this long may be a list with an allocation for each node, too slow to follow one by one.
constexpr int kLongChain = 8;
constexpr uint32_t kFewestSlots = 1 << 12, kMostSlots = 1 << 24;

const Parameter *scalarAt(const Parameter &parameter, size_t offset) {
  for (const Parameter &scalar : scalarsOf(parameter))
    if (scalar.kind != ParameterKind::Struct && size_t(scalar.offset) == offset)
      return &scalar;
  return nullptr;
}

[[noreturn]] void refuse(const std::string &how, const char *obstacle) {
  throw Error(how + " " + obstacle);
}

void requireNoObstacle(const Regions &regions, const std::string &how) {
  for (const auto &[address, region] : regions.all())
    if (region.reached && region.obstacle)
      refuse(how, region.obstacle);
}

/// The start of each region that the chunks point into, and words for the other mapped addresses.
std::vector<CUdeviceptr> pointersIn(const Queue &queue, const std::vector<Chunk> &chunks,
                                    const Regions &regions) {
  std::vector<AddressRange> known, mapped;
  for (const auto &[address, region] : regions.all())
    known.push_back({address, region.end()});
  for (const Mapping &mapping : regions.addressSpace().mappings())
    if (!mapped.empty() && mapped.back().end == mapping.begin)
      mapped.back().end = mapping.end;
    else
      mapped.push_back({mapping.begin, mapping.end});
  const DeviceMemory table = queue.upload(chunks), knownTable = queue.upload(known),
                     mappedTable = queue.upload(mapped);

  for (uint32_t slots = kFewestSlots; slots <= kMostSlots; slots *= 16) {
    const size_t count = known.size() + slots + 1;
    const DeviceMemory found = queue.upload(std::vector<CUdeviceptr>(count));
    queue.launch("findPointers", chunks.size(), kChunkThreads, table.address(),
                 PointerSearch{knownTable.address(), mappedTable.address(), found.address(),
                               uint32_t(known.size()), uint32_t(mapped.size()), slots});
    std::vector<CUdeviceptr> words = queue.download<CUdeviceptr>(found, count);
    if (words.back() == 0) {
      std::erase(words, 0);
      return words;
    }
  }
  throw Error("the kernel's data holds too many words that may be pointers");
}

} // namespace

std::vector<Buffer> followArguments(Regions &regions, const Site &site, const Call &call) {
  const bool described = site.parameters.size() == call.arguments.size();
  std::vector<Buffer> pointers;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter parameter = described ? site.parameters[i] : Parameter();
    const std::string name =
        parameter.name.empty() ? format("argument %zu", i + 1) : "'" + parameter.name + "'";
    for (size_t offset = 0; offset + sizeof(CUdeviceptr) <= call.arguments[i].size();
         offset += sizeof(CUdeviceptr)) {
      CUdeviceptr word = 0;
      memcpy(&word, &call.arguments[i][offset], sizeof word);
      const Parameter *scalar = scalarAt(parameter, offset);
      const bool isPointer = scalar && scalar->kind == ParameterKind::Pointer;
      const bool isNumber = scalar && !isPointer && word < kSmallNumber;
      if (word == 0)
        continue;
      if (const Region *region = regions.reach(word)) {
        if (region->obstacle)
          refuse(name + " points to", region->obstacle);
        if (word < region->end())
          pointers.push_back({word, 0, name, isPointer ? scalar->element : Element::Unknown});
      } else if (const char *obstacle = regions.obstacleAt(word); obstacle && !isNumber) {
        refuse(name + " points to", obstacle);
      } else if (parameter.kind == ParameterKind::Pointer) {
        refuse(name + " points to", kUnknownOrigin);
      }
    }
  }
  requireNoObstacle(regions, "the kernel can index into");
  std::ranges::stable_sort(pointers, {}, &Buffer::address);
  return pointers;
}

void followMemory(const Queue &queue, Regions &regions, const std::vector<Buffer> &pointers) {
  const std::string how = "a pointer in the kernel's data leads to";
  std::set<CUdeviceptr> scanned;
  for (int depth = 0;; ++depth) {
    std::vector<Chunk> chunks;
    for (const auto &[address, region] : regions.all())
      if ((region.reached || (depth >= kLongChain && region.isSaved())) && region.readable &&
          scanned.insert(address).second)
        for (const Buffer &buffer : cutAt(pointers, region))
          std::ranges::copy(chunksOf(buffer), std::back_inserter(chunks));
    if (chunks.empty())
      return;

    const size_t before = regions.all().size();
    for (const CUdeviceptr word : pointersIn(queue, chunks, regions))
      // The word stands for its granule, and may lie beyond an allocation that another points into.
      if (!regions.reach(word) && !regions.reach(word / kGranuleBytes * kGranuleBytes))
        if (const char *obstacle = regions.obstacleAt(word))
          refuse(how, obstacle);
    requireNoObstacle(regions, how);
    // A granule may hold a second variable, which shows once the first is known.
    if (regions.all().size() != before)
      scanned.clear();
  }
}

std::vector<Buffer> cutAt(const std::vector<Buffer> &pointers, const Region &region) {
  std::vector<Buffer> buffers = {region.buffer};
  for (const Buffer &pointer : pointers) {
    if (pointer.address < region.buffer.address || pointer.address >= region.end())
      continue;
    buffers.back().bytes = pointer.address - buffers.back().address;
    buffers.push_back({pointer.address, region.end() - pointer.address, pointer.name,
                       pointer.element, region.buffer.hostVisible});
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
