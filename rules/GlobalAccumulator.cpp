#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {

void checkGlobalAccumulator(const LaunchContext &launch, Findings &findings) {
  const auto isInLoop = [](const Access &access) {
    return access.kind == AccessKind::Store && !access.context.loops.empty();
  };
  const Kernel &kernel = launch.traffic().sampled();
  if (!kernel.outline || llvm::none_of(kernel.accesses(), isInLoop))
    return;
  const Candidate *rewrite =
      bestOf(launch, [](const Candidate &one) { return one.transform == "keep-in-register"; });
  const size_t first = findings.entries().size();
  for (const Access &access : kernel.accesses()) {
    if (!rewrite || !isInLoop(access) || !llvm::is_contained(rewrite->places, access.location))
      continue;
    PendingFinding &pending = findings.inKernel(
        {slowIf(rewrite->speedup() >= launch.settings.thresholds.minSpeedup)}, access.location,
        launch.configuration.launch,
        "every iteration stores this element, since the loop's other pointers may lead to it; "
        "update a local variable, and store that once");
    pending.point(access);
    recommend(pending, launch, rewrite);
  }
  findings.fold(first, "this element too");
}

} // namespace cudalaunch
