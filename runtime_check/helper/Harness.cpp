#include "runtime_check/gpu/Call.h"
#include "runtime_check/gpu/Chunk.h"
#include "runtime_check/helper/Tasks.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <deque>

namespace cudalaunch::check {
namespace {

/// Room on both sides, for the accesses to a neighbour that a caller's offset would allow.
constexpr size_t kMargin = 1 << 20;

/// Integers may be indices, so they stay under the length of the shortest array.
uint64_t integerLimit(const Site &site) {
  int64_t limit = 256;
  for (const Parameter &parameter : site.parameters)
    for (const Parameter &scalar : scalarsOf(parameter))
      if (scalar.kind == ParameterKind::Pointer)
        if (const int64_t count = *scalar.extentBytes / scalar.elementBytes; count > 1)
          limit = std::min(limit, count);
  return limit;
}

/// What to fill a buffer with, and the size of one.
std::pair<Element, uint32_t> contentsOf(const Parameter &pointer) {
  switch (pointer.element) {
  case Element::Integer:
    return {Element::Integer, pointer.elementBytes};
  case Element::Half:
  case Element::BFloat16:
    return {pointer.element, 2};
  case Element::Double:
    return {Element::Double, 8};
  default:
    // A struct's fields are not known, and most are floats.
    if (pointer.elementBytes % 4 == 0)
      return {Element::Float, 4};
    return {Element::Integer, 1};
  }
}

DeviceMemory variedBuffer(const Queue &queue, const Parameter &pointer, uint64_t limit,
                          uint64_t seed) {
  const size_t bytes = *pointer.extentBytes + 2 * kMargin;
  const auto [element, size] = contentsOf(pointer);
  DeviceMemory memory(bytes);
  queue.launch("fillVaried", bytes / kChunkBytes, kChunkThreads, memory.address(),
               uint64_t(bytes / size), element, size, limit, seed);
  return memory;
}

uint64_t bitsOf(const Parameter &scalar) {
  const double value = *scalar.value;
  if (scalar.kind == ParameterKind::Integer)
    return value < 0 ? uint64_t(int64_t(value)) : uint64_t(value);
  if (scalar.bytes == 2)
    return scalar.element == Element::BFloat16 ? __nv_bfloat16_raw(__double2bfloat16(value)).x
                                               : __half_raw(__double2half(value)).x;
  return scalar.bytes == sizeof(float) ? std::bit_cast<uint32_t>(float(value))
                                       : std::bit_cast<uint64_t>(value);
}

} // namespace

void launchAlone(const Queue &queue, const Site &site, const std::vector<std::string> &images) {
  Call call{.geometry = {filledIn(site.grid, {}), filledIn(site.block, {}), *site.sharedBytes}};
  Module module;
  for (size_t i = 0; i < images.size() && !call.function; ++i) {
    module = loadModule(readFile(images[i]).c_str());
    call.function = findKernel(module, site.kernel, site.symbol);
  }
  if (!call.function)
    throw Error("nvcc made no code for '" + site.kernel + "'; a template needs an instantiation");
  const std::vector<ParameterPlace> places = parametersOf(call.function);
  if (!std::ranges::equal(places, site.parameters, {}, &ParameterPlace::bytes,
                          [](const Parameter &parameter) { return size_t(parameter.bytes); }))
    throw Error("nvcc and the linter disagree on the parameters of '" + site.kernel + "'");
  if (call.geometry.sharedBytes > 0)
    require(cuFuncSetAttribute(call.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                               int(call.geometry.sharedBytes)),
            "asking for shared memory");

  std::vector<DeviceMemory> buffers;
  std::deque<std::string> arguments;
  for (const Parameter &parameter : site.parameters) {
    std::string &argument = arguments.emplace_back(parameter.bytes, '\0');
    call.arguments.emplace_back(argument);
    for (const Parameter &scalar : scalarsOf(parameter)) {
      const bool isPointer = scalar.kind == ParameterKind::Pointer;
      if (isPointer)
        buffers.push_back(variedBuffer(queue, scalar, integerLimit(site), buffers.size()));
      const uint64_t bits = isPointer ? buffers.back().address() + kMargin : bitsOf(scalar);
      memcpy(&argument[scalar.offset], &bits, scalar.bytes);
    }
  }
  require(enqueue(call, queue.stream()), "launching the kernel");
  require(cuStreamSynchronize(queue.stream()), "running the kernel on generated data");
}

} // namespace cudalaunch::check
