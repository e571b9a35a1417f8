#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {

namespace {

/// How much faster the launch is without its queue, if that share of the atomics is applied.
double gainOf(const LaunchContext &launch, Workload load, double share = 1) {
  load.queuedAtomics *= share;
  const double now = costOf(load, launch.needs(), launch.gpu()).microseconds;
  load.queuedAtomics = 0;
  return now / costOf(load, launch.needs(), launch.gpu()).microseconds;
}

/// Whether the blocks collect in shared memory, and the atomic passes on a bin for each thread.
bool mergesBins(const Kernel &kernel, const Access &atomic) {
  return atomic.address.uses(kUsesThread) &&
         !atomic.address.uses(kUsesBlock | kUsesData | kUsesLoad) &&
         llvm::any_of(kernel.accesses(), [&](const Access &one) {
           return one.kind == AccessKind::Atomic && one.space == Space::Shared && &one < &atomic;
         });
}

/// Bins in shared memory pay only if few blocks merge them.
void checkMerge(const LaunchContext &launch, const Access &atomic, Findings &findings) {
  constexpr double kLeastGain = 1.3, kLeastRecordedShare = 0.25, kBlocksPerSm = 4;
  const Workload &load = launch.cost().workload();
  const double enough = kBlocksPerSm * launch.gpu().sms;
  const std::optional<double> &recorded = launch.configuration.recordedMicroseconds;
  const auto queues = [&](const Workload &one) {
    return recorded ? queueMicrosecondsOf(one, launch.needs(), launch.gpu()) >=
                          kLeastRecordedShare * *recorded
                    : gainOf(launch, one) >= kLeastGain;
  };
  if (load.blocks < 1.5 * enough || !queues(load))
    return;
  const bool isSure = llvm::all_of(llvm::make_second_range(launch.cost().alternatives()), queues) &&
                      (recorded || !load.guessesTrips);
  findings
      .inKernel(
          {Impact::Slow, likelyIf(isSure)}, atomic.location, launch.configuration.launch,
          llvm::formatv("every block merges its bins into the same addresses, and queues for them; "
                        "let about {0:F0} blocks take all the elements in a grid-stride loop",
                        enough))
      .point(atomic);
}

void checkQueue(const LaunchContext &launch, const Access &access, Findings &findings) {
  // The queue is modelled roughly, so it must be most of the time.
  constexpr double kLeastGain = 2, kFewAtomics = 1 << 10;
  const Workload &load = launch.cost().workload();
  // One atomic a block is what the remedy leaves.
  if (load.queuedAtomics < std::max(kFewAtomics, 2 * load.blocks) ||
      gainOf(launch, load) < kLeastGain)
    return;
  // How many threads pass a test of their data is not known.
  const double share = access.context.condition.uses(kUsesData | kUsesLoad) ? kFewPass : 1;
  const bool isSure = gainOf(launch, load, share) >= kLeastGain &&
                      llvm::all_of(llvm::make_second_range(launch.cost().alternatives()),
                                   [&](const Workload &other) {
                                     return gainOf(launch, other, share) >= kLeastGain;
                                   });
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

} // namespace

void checkAtomicContention(const LaunchContext &launch, Findings &findings) {
  const Kernel &kernel = launch.traffic().sampled();
  const auto isGlobalAtomic = [](const Access &one) {
    return one.kind == AccessKind::Atomic && one.space == Space::Global;
  };
  const auto accesses = kernel.accesses();
  if (llvm::none_of(accesses, isGlobalAtomic) || !launch.configuration.site ||
      !launch.cost().concrete())
    return;
  const auto busiest = llvm::find_if(accesses, [&](const Access &one) {
    return isGlobalAtomic(one) && one.location == launch.cost().workload().busiestAtomic;
  });
  if (busiest != accesses.end())
    (mergesBins(kernel, *busiest) ? checkMerge : checkQueue)(launch, *busiest, findings);
}

} // namespace cudalaunch
