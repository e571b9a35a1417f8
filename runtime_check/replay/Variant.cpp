#include "runtime_check/replay/Variant.h"

#include <algorithm>

namespace cudalaunch::check {

void Variant::replaceKernel(const std::string &image, const std::vector<Buffer> &variables,
                            const FindSymbols &findSymbols) {
  module_ = loadModule(readFile(image).c_str());
  CUfunction changed = findKernel(module_, "", nameOf(call_.function));
  if (!changed || parametersOf(changed) != parametersOf(call_.function))
    throw Error("the source, compiled again, does not hold the kernel that the program runs");
  for (const CUfunction_attribute attribute : {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                               CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT})
    if (const int value = attributeOf(call_.function, attribute);
        value != attributeOf(changed, attribute) && call_.geometry.sharedBytes > 0)
      // If this is refused, so is the launch that needs it.
      cuFuncSetAttribute(changed, attribute, value);
  // A cluster can be set for the function, in place of in its source or at its launch.
  for (const CUfunction_attribute attribute :
       {CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH,
        CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE})
    if (int value = 0; cuFuncGetAttribute(&value, attribute, call_.function) == CUDA_SUCCESS &&
                       value != attributeOf(changed, attribute))
      require(cuFuncSetAttribute(changed, attribute, value),
              "giving the changed kernel its cluster");

  for (const Buffer &own : variablesOf(changed, findSymbols(changed))) {
    const auto twin = std::ranges::find(variables, own.name, &Buffer::name);
    if (twin == variables.end() || twin->bytes != own.bytes)
      throw Error("the program has no variable like " + own.name);
    twins_.push_back({twin->address, own.address, own.bytes});
  }
  call_.function = changed;
}

void Variant::copyVariablesIn(const Queue &queue) const {
  for (const Twin &twin : twins_)
    require(cuMemcpyAsync(twin.own, twin.programs, twin.bytes, queue.stream()),
            "copying variables");
}

void Variant::copyVariablesOut(const Queue &queue) const {
  for (const Twin &twin : twins_)
    require(cuMemcpyAsync(twin.programs, twin.own, twin.bytes, queue.stream()),
            "copying variables");
}

} // namespace cudalaunch::check
