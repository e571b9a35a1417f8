#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {

void checkSerialLoop(const LaunchContext &launch, Findings &findings) {
  // Under these, the launch is over soon, or sharing its loop is not worth the code.
  constexpr double kHeavyMicroseconds = 25, kLeastGain = 2;
  const std::optional<Shape> grid = launch.sized().grid();
  if (!grid || !launch.block || !launch.kernel().outline || launch.kernel().loops.empty())
    return;
  // Without a result, its loop is there to take time.
  if (llvm::all_of(launch.kernel().accesses(),
                   [](const Access &one) { return one.kind == AccessKind::Load; }))
    return;
  const Candidate *best = bestOf(launch, [&](const Candidate &one) {
    // An access that does not coalesce has a finding of its own, with the same rewrite.
    return one.kind == Candidate::Kind::Rewrite &&
           (one.gridFactor != 1 || blockOf(one) != launch.block) &&
           llvm::none_of(launch.traffic().uncoalesced(), [&](const UncoalescedAccess &access) {
             return llvm::is_contained(one.places, access.access->location);
           });
  });
  const Candidate *simpler = bestOf(launch, [](const Candidate &one) {
    return changesBlock(one) || one.kind == Candidate::Kind::Grid;
  });
  if (!best ||
      (simpler && kLeastGain * simpler->speedup().value_or(1) > best->speedup().value_or(1)))
    return;
  const Workload &load = launch.cost().workload();
  const int64_t threads = grid->threads() * launch.block->threads();
  PendingFinding &pending = findings.inKernel(
      {slowIf(best->speedup().value_or(kLeastGain) >= kLeastGain &&
              costOf(load, launch.needs(), launch.gpu()).microseconds >= kHeavyMicroseconds),
       likelyIf(best->speedup().has_value())},
      best->places.front(), launch.configuration.launch,
      llvm::formatv("only {0} thread{1} this loop, where {2} holds {3} at once, though its "
                    "iterations do not wait for each other; share them among more threads",
                    threads, threads == 1 ? " runs" : "s run", launch.gpu().name,
                    launch.gpu().sms * launch.gpu().architecture.threadsPerSm));
  recommend(pending, launch, best);
}

} // namespace cudalaunch
