#include "runtime_check/cli/Harness.h"

#include "runtime_check/core/Support.h"

#include <algorithm>

namespace cudalaunch::check {

std::string completeForHarness(Site &site, const Options &options) {
  std::vector<std::string> values = site.missing, lengths;
  for (Parameter &parameter : site.parameters) {
    const std::string &name = parameter.name;
    const bool isPointer = parameter.kind == ParameterKind::Pointer;
    if (parameter.kind == ParameterKind::Struct || parameter.pointsToPointers ||
        parameter.bytes > 8 || (parameter.kind == ParameterKind::Float && parameter.bytes < 4))
      return "no value can be made up for '" + name + "'; add a main that launches the kernel";

    if (const auto count = options.elements.find(name); count != options.elements.end())
      parameter.extentBytes = count->second * parameter.elementBytes;
    if (const auto given = options.values.find(name); given != options.values.end() && !isPointer) {
      parameter.value = given->second;
      std::erase(values, name);
    }
    // A parameter without a name is never used.
    if (name.empty()) {
      parameter.value = 0;
      parameter.extentBytes = 0;
    }
    if (isPointer && !parameter.extentBytes)
      lengths.push_back("--elements " + name + "=COUNT");
    else if (!isPointer && !parameter.value && std::ranges::count(values, name) == 0)
      values.push_back(name);
  }

  for (std::string &name : values)
    name = "--set " + name + "=VALUE";
  // The sizes usually settle the lengths.
  if (!values.empty() || !lengths.empty())
    return "give " + join(values.empty() ? lengths : values, " ");

  if (!site.launched) {
    site.block = site.assumedBlock;
    // No block is the kernel's own, and a wrong one costs nothing here.
    site.tiedBy.clear();
    site.sharedBytes = site.sharedBytes.value_or(0);
  }
  if (!isKnown(site.block) || !isKnown(site.grid) || !site.sharedBytes)
    return "the source does not show the launch's grid, block and shared memory; add a launch "
           "or a main that does";
  return "";
}

} // namespace cudalaunch::check
