#include "lint/analysis/Instances.h"

namespace cudalaunch {
namespace {

/// Where one place gives each instance its own block, or is a macro with a launch for each, the
/// blocks are meant.
void markBlocks(std::vector<Configuration *> group) {
  std::erase_if(group, [](const Configuration *one) {
    return llvm::is_contained(extentsOf(one->launch.block), std::nullopt);
  });
  std::map<std::pair<uint64_t, std::string>, Dim3> byInstance;
  std::set<Dim3> blocks;
  const bool followsInstance = llvm::all_of(group, [&](const Configuration *one) {
    blocks.insert(one->launch.block);
    return byInstance.emplace(std::pair(one->site->id, one->kernelName), one->launch.block)
               .first->second == one->launch.block;
  });
  for (Configuration *one : group)
    one->isDispatched |= followsInstance && blocks.size() > 1;
}

/// Doubles are the rare case only beside another type.
void unmarkLoneDoubles(const std::vector<Configuration *> &group) {
  if (llvm::all_of(group, [](const Configuration *one) { return one->launch.isForDoubleTensors; }))
    for (Configuration *one : group)
      one->launch.isForDoubleTensors = false;
}

} // namespace

void markInstances(std::vector<Configuration> &configurations) {
  std::map<std::pair<Location, Location>, std::vector<Configuration *>> byPlace;
  for (Configuration &one : configurations)
    if (one.site)
      byPlace[{one.site->location, one.kernel ? one.kernel->location : Location()}].push_back(&one);
  for (const auto &[place, group] : byPlace) {
    if (group.front()->kernel)
      markBlocks(group);
    unmarkLoneDoubles(group);
  }
}

} // namespace cudalaunch
