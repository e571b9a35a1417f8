#include "lint/model/hazards/LaunchHazards.h"

#include "lint/model/hazards/Simulation.h"

namespace cudalaunch {
namespace {

bool areSame(const Hazard &a, const Hazard &b) {
  if (a.kind != b.kind)
    return false;
  // Global arrays have no known bounds, so sizes that do not fit each other make threads meet by
  // chance. Then they are other threads in each trial.
  if (a.kind <= Hazard::Kind::WarpRace && a.second.access->space == Space::Global)
    return a.first == b.first && a.second == b.second;
  return a.second.point == b.second.point &&
         (a.first.point == b.first.point || a.kind == Hazard::Kind::Uninitialized);
}

void describeTrial(Hazard &hazard, const Instance &variant, const Shape &block, const Sizes &sizes,
                   bool isBlockAssumed) {
  using Kind = Hazard::Kind;
  std::vector<Expr> parts;
  for (const Participant *one : {&hazard.first, &hazard.second}) {
    parts.push_back(one->point->context.condition);
    if (one->access)
      parts.push_back(offsetOf(one->access->address));
  }
  hazard.shape = block;
  hazard.assumptions = sizes.describe(parts);
  if (!isBlockAssumed)
    return;
  hazard.assumptions +=
      (hazard.assumptions.empty() ? "a block of " : ", a block of ") + block.text();
  // The caller may pass the one block that the kernel is written for.
  const auto hasBarrier = [&](bool isOfWarp) {
    return llvm::any_of(variant.kernel.all<Barrier>(),
                        [&](const Barrier &one) { return (one.scope == Scope::Warp) == isOfWarp; });
  };
  if (hazard.kind == Kind::Uninitialized || hazard.kind == Kind::Collision ||
      (hazard.kind == Kind::DivergentBarrier && !hazard.isByData &&
       !parts.front().uses(kUsesBlock)) ||
      (hazard.kind == Kind::Race && !hasBarrier(false) &&
       (hasBarrier(true) || variant.kernel.has<WarpOp>())))
    hazard.isLikely = false;
}

} // namespace

std::vector<Hazard> LaunchHazards::search(const Instance &variant, int64_t &work) const {
  constexpr int kMaxTrials = 5;
  const Schedule schedule = scheduleOf(variant);
  const auto blocks =
      schedule.steps.empty() ? std::vector<std::pair<Values, Shape>>() : blocksFor(variant);
  std::vector<Hazard> confirmed, pending;
  Shrinkage shrinkage;
  for (int trial = 0, plausible = 0; trial < kMaxTrials && plausible < 2 && !blocks.empty();
       ++trial) {
    const auto &[values, block] = blocks[std::min<size_t>(trial, blocks.size() - 1)];
    Sizes sizes(variant.launch, values, shrinkage, trial);
    SimulationResult result = simulate(variant, schedule, block, sizes, trial);
    work += result.work;
    isCutShort_ |= result.isCutShort;
    bool needsAnother = false;
    for (Hazard &hazard : result.hazards) {
      const auto isSame = [&](const Hazard &other) { return areSame(hazard, other); };
      if (llvm::any_of(confirmed, isSame))
        continue;
      describeTrial(hazard, variant, block, sizes, !values.empty());
      if (const auto earlier = llvm::find_if(pending, isSame); earlier != pending.end()) {
        confirmed.push_back(*earlier);
        confirmed.back().isLikely &= hazard.isLikely;
      } else if (!sizes.isUsed() && !hazard.isByData) {
        confirmed.push_back(std::move(hazard));
      } else {
        pending.push_back(std::move(hazard));
        needsAnother = true;
      }
    }
    for (const Expr &symbol : sizes.tooLarge())
      ++shrinkage[symbol];
    const bool isPlausible =
        sizes.tooLarge().empty() && (!result.leavesArray || blocks.size() == 1);
    plausible += isPlausible ? 1 : 0;
    if ((isPlausible && !needsAnother) || result.isCutShort)
      break;
  }
  return confirmed;
}

const std::vector<std::pair<const Instance *, Hazard>> &LaunchHazards::all() const {
  // The other variants seldom differ in more than their sizes.
  constexpr size_t kMaxVariants = 2;
  constexpr int64_t kLittleWork = 50'000;
  if (all_)
    return *all_;
  all_.emplace();
  int64_t work = 0;
  for (const Instance &variant : llvm::ArrayRef(bounds_.variants()).take_front(kMaxVariants))
    if (!variant.kernel.has<Opaque>() && work < kLittleWork && all_->empty())
      for (Hazard &hazard : search(variant, work))
        all_->emplace_back(&variant, std::move(hazard));
  return *all_;
}

} // namespace cudalaunch
