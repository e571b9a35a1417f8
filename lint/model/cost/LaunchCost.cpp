#include "lint/model/cost/LaunchCost.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalaunch {

/// Of a choice of grids, as between an option and its default, the largest known one counts.
const Instance &LaunchCost::sized() const {
  const Instance *sized = &launch_.sized();
  for (const Instance &variant : bounds_.variants())
    if (!launch_.sized().grid() && variant.grid() > sized->grid() &&
        !variant.kernel.accesses().empty())
      sized = &variant;
  return *sized;
}

const ConcreteLaunch *LaunchCost::concrete() const {
  if (!concrete_) {
    concrete_.emplace();
    if (launch_.configuration.kernel && launch_.instance.block())
      concrete_ = ConcreteLaunch::of(sized(), bounds_.independence());
  }
  return *concrete_ ? &**concrete_ : nullptr;
}

const std::vector<std::pair<ConcreteLaunch, Workload>> &LaunchCost::alternatives() const {
  if (alternatives_)
    return *alternatives_;
  alternatives_.emplace();
  for (const auto scale : {ConcreteLaunch::Scale::Small, ConcreteLaunch::Scale::Large})
    if (std::optional<ConcreteLaunch> other =
            concrete()->assumed.empty()
                ? std::nullopt
                : ConcreteLaunch::of(sized(), bounds_.independence(), scale);
        other && other->assumed != concrete()->assumed) {
      const Workload load = other->workload(other->block, other->grid);
      alternatives_->emplace_back(std::move(*other), load);
    }
  return *alternatives_;
}

std::string LaunchCost::assumedNames() const {
  constexpr size_t kMaxNamed = 3;
  std::vector<std::string> names;
  for (const Expr &symbol : llvm::make_first_range(concrete()->assumed))
    names.push_back(symbol.name());
  return names.size() > kMaxNamed || llvm::is_contained(names, "") ? "the sizes"
                                                                   : llvm::join(names, " and ");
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
  return named.empty() && (!assumed.empty() || !launch_.sized().grid())
             ? llvm::itostr(concrete()->grid.threads()) + " blocks"
             : named;
}

} // namespace cudalaunch
