// One call of a kernel, in a form that can be repeated with another geometry.
#pragma once

#include "runtime_check/core/Plan.h"
#include "runtime_check/gpu/Driver.h"

#include <span>

namespace cudalaunch::check {

struct Call {
  CUfunction function = nullptr;
  Geometry geometry = {};
  /// The bytes of each argument. They belong to whoever made the call.
  std::vector<std::span<const char>> arguments = {};
  std::vector<CUlaunchAttribute> attributes = {};
};

CUresult enqueue(const Call &call, CUstream stream);

struct ParameterPlace {
  size_t offset = 0, bytes = 0;

  bool operator==(const ParameterPlace &) const = default;
};
std::vector<ParameterPlace> parametersOf(CUfunction function);

/// The function that is most surely the named kernel, loaded; null if there is none.
CUfunction findKernel(const Module &module, const std::string &kernel, const std::string &symbol);

} // namespace cudalaunch::check
