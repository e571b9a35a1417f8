#include "runtime_check/gpu/Call.h"

#include "runtime_check/core/Names.h"

#include <algorithm>
#include <climits>

namespace cudalaunch::check {

CUresult enqueue(const Call &call, CUstream stream) {
  const auto &[grid, block, sharedBytes] = call.geometry;
  if (std::ranges::max(grid) > INT_MAX || std::ranges::max(block) > INT_MAX)
    return CUDA_ERROR_INVALID_VALUE;
  std::vector<CUlaunchAttribute> attributes = call.attributes;
  const CUlaunchConfig config{
      unsigned(grid[0]),  unsigned(grid[1]),          unsigned(grid[2]),     unsigned(block[0]),
      unsigned(block[1]), unsigned(block[2]),         unsigned(sharedBytes), stream,
      attributes.data(),  unsigned(attributes.size())};
  std::vector<void *> arguments(call.arguments.size());
  std::ranges::transform(call.arguments, arguments.begin(), [](std::span<const char> bytes) {
    return const_cast<char *>(bytes.data());
  });
  return cuLaunchKernelEx(&config, call.function, arguments.data(), nullptr);
}

std::vector<ParameterPlace> parametersOf(CUfunction function) {
  std::vector<ParameterPlace> places;
  ParameterPlace place;
  while (cuFuncGetParamInfo(function, places.size(), &place.offset, &place.bytes) == CUDA_SUCCESS)
    places.push_back(place);
  return places;
}

CUfunction findKernel(const Module &module, const std::string &kernel, const std::string &symbol) {
  const std::vector<CUfunction> functions = functionsOf(module);
  const auto like = [&](CUfunction function) { return likeness(kernel, symbol, nameOf(function)); };
  const auto best = std::ranges::max_element(functions, {}, like);
  if (best == functions.end() || like(*best) == 0)
    return nullptr;
  require(cuFuncLoad(*best), "loading a kernel");
  return *best;
}

} // namespace cudalaunch::check
