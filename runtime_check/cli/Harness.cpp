#include "runtime_check/cli/Harness.h"

#include "runtime_check/core/Support.h"

#include <algorithm>

namespace cudalaunch::check {
namespace {

bool canMakeUp(const Parameter &scalar, const Parameter &whole) {
  return scalar.kind != ParameterKind::Struct && !scalar.pointsToPointers && scalar.bytes <= 8 &&
         scalar.offset >= 0 && scalar.offset <= whole.bytes - scalar.bytes;
}

/// Takes in what the options give, and adds what it still lacks to `values` or `lengths`.
void complete(Parameter &scalar, const Options &options, std::vector<std::string> &values,
              std::vector<std::string> &lengths) {
  const std::string &name = scalar.name;
  const bool isPointer = scalar.kind == ParameterKind::Pointer;
  if (const auto count = options.elements.find(name); count != options.elements.end())
    scalar.extentBytes = count->second * scalar.elementBytes;
  if (const auto given = options.values.find(name); given != options.values.end() && !isPointer) {
    scalar.value = given->second;
    std::erase(values, name);
  }
  if (isPointer && !scalar.extentBytes)
    lengths.push_back("--elements " + name + "=COUNT");
  else if (!isPointer && !scalar.value && std::ranges::count(values, name) == 0)
    values.push_back(name);
}

} // namespace

std::string completeForHarness(Site &site, const Options &options) {
  std::vector<std::string> values = site.missing, lengths;
  for (Parameter &parameter : site.parameters)
    for (Parameter &scalar : scalarsOf(parameter)) {
      if (!canMakeUp(scalar, parameter))
        return "no value can be made up for '" + scalar.name +
               "'; add a main that launches the kernel";
      // A parameter without a name is never used.
      if (parameter.name.empty()) {
        scalar.value = 0;
        scalar.extentBytes = 0;
      }
      complete(scalar, options, values, lengths);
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
