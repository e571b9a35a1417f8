#include "lint/model/cost/LaunchCost.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalaunch {

const ConcreteLaunch *LaunchCost::concrete() const {
  if (!concrete_) {
    concrete_.emplace();
    // Of a choice of grids, as between an option and its default, the largest known one counts.
    const Instance *sized = &launch_.instance;
    for (const Instance &variant : bounds_.variants())
      if (!launch_.instance.grid() && variant.grid() > sized->grid() &&
          !variant.kernel.accesses().empty())
        sized = &variant;
    if (launch_.configuration.kernel && launch_.instance.block())
      concrete_ = ConcreteLaunch::of(*sized, bounds_.independence());
  }
  return *concrete_ ? &**concrete_ : nullptr;
}

const Workload &LaunchCost::workload() const {
  if (!workload_)
    workload_ = concrete()->workload(concrete()->block, concrete()->grid);
  return *workload_;
}

std::string LaunchCost::assumptions() const {
  const Values &assumed = concrete()->assumed;
  constexpr size_t kMaxNamed = 6;
  const std::string named = assumed.size() <= kMaxNamed ? describe(assumed) : "";
  return named.empty() && (!assumed.empty() || !launch_.instance.grid())
             ? llvm::itostr(concrete()->grid.threads()) + " blocks"
             : named;
}

} // namespace cudalaunch
