#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {

void checkAtomicContention(const LaunchContext &launch, Findings &findings) {
  // The queue is modelled roughly, so it must be most of the time.
  constexpr double kLeastGain = 2, kFewAtomics = 1 << 10;
  const Kernel &kernel = launch.traffic().sampled();
  if (llvm::none_of(kernel.accesses(),
                    [](const Access &one) {
                      return one.kind == AccessKind::Atomic && one.space == Space::Global;
                    }) ||
      !launch.configuration.site || !launch.cost().concrete())
    return;
  const auto gainOf = [&](Workload load, double share = 1) {
    load.queuedAtomics *= share;
    const double now = costOf(load, launch.needs(), launch.gpu()).microseconds;
    load.queuedAtomics = 0;
    return now / costOf(load, launch.needs(), launch.gpu()).microseconds;
  };
  const Workload &load = launch.cost().workload();
  const auto accesses = kernel.accesses();
  const auto atomic = llvm::find_if(accesses, [&](const Access &one) {
    return one.kind == AccessKind::Atomic && one.location == load.busiestAtomic;
  });
  // One atomic a block is what the remedy leaves.
  if (atomic == accesses.end() || load.queuedAtomics < std::max(kFewAtomics, 2 * load.blocks) ||
      gainOf(load) < kLeastGain)
    return;
  const Access &access = *atomic;
  // How many threads pass a test of their data is not known.
  const double share = access.context.condition.uses(kUsesData | kUsesLoad) ? kFewPass : 1;
  const bool isSure =
      gainOf(load, share) >= kLeastGain &&
      llvm::all_of(llvm::make_second_range(launch.cost().alternatives()),
                   [&](const Workload &other) { return gainOf(other, share) >= kLeastGain; });
  const bool isOneAddress = !access.address.uses(kUsesThread | kUsesData);
  PendingFinding &pending = findings.inKernel(
      {slowIf(!access.usesResult), likelyIf(isSure)}, access.location, launch.configuration.launch,
      isOneAddress
          ? "the threads all apply this atomic to one address, and queue for it; reduce "
            "within each block, and apply one atomic a block"
          : "the threads apply this atomic to a few addresses, and queue for them; collect "
            "in shared memory, and apply each block's results once");
  pending.point(access);
  recommendRewrite(pending, launch, access.location, nullptr);
}

} // namespace cudalaunch
