#include "lint/model/bounds/LaunchBounds.h"

#include "lint/model/bounds/Witness.h"

namespace cudalaunch {

const BlockIndependence &LaunchBounds::independence() const {
  if (independence_)
    return *independence_;
  const Location &location = launch_.configuration.site ? launch_.configuration.site->location
                                                        : launch_.instance.kernel.location;
  if (!launch_.configuration.kernel)
    independence_ = {.dependence = Remark{location, "the kernel's definition is not available"}};
  else if (!launch_.instance.block())
    independence_ = {.dependence =
                         Remark{location, launch_.block ? "the block is not legal"
                                                        : "the code does not show the block"}};
  else if (!launch_.instance.kernel.assumption.empty())
    independence_ = {.dependence =
                         Remark{location, "the kernel's template arguments are not known"}};
  else if (launch_.instance.launch.isCooperativeOrClustered)
    independence_ = {.dependence =
                         Remark{location, "a cooperative launch or a cluster limits the grid"}};
  else
    independence_ = independenceOf(launch_.instance.kernel, launch_.instance.launch.grid,
                                   *launch_.instance.block());
  return *independence_;
}

const std::vector<Instance> &LaunchBounds::variants() const {
  constexpr size_t kMaxVariants = 8, kManyAccesses = 200;
  if (variants_)
    return *variants_;
  variants_.emplace();
  if (!launch_.configuration.site || launch_.configuration.launch.isUnreached)
    return *variants_;
  const size_t most = countAccesses(launch_.instance.kernel) > kManyAccesses ? 2 : kMaxVariants;
  variants_->reserve(most);
  const bool isClear = launch_.configuration.kernel &&
                       launch_.configuration.kernel->assumption.empty() &&
                       !launch_.configuration.kernel->isIncomplete;
  for (const Launch &way : llvm::concat<const Launch>(llvm::ArrayRef(launch_.configuration.launch),
                                                      launch_.configuration.repeats)) {
    if (variants_->size() >= most)
      break;
    for (Launch &variant : variantsOf(way, most - variants_->size())) {
      if (!isReachable(variant))
        continue;
      Kernel bound;
      if (isClear)
        bound = variant.arguments == launch_.instance.launch.arguments
                    ? launch_.instance.kernel
                    : bindArguments(*launch_.configuration.kernel, variant.arguments);

      variants_->push_back({std::move(variant), std::move(bound)});
    }
  }
  return *variants_;
}

const std::vector<AllocationOverrun> &LaunchBounds::overrunsOf(const Instance &variant) const {
  const auto [entry, added] = overruns_.try_emplace(&variant);
  if (added)
    entry->second = findAllocationOverruns(variant);
  return entry->second;
}

} // namespace cudalaunch
