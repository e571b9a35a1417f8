#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {

void checkDoublePrecisionMath(const LaunchContext &launch, Findings &findings) {
  const Kernel &kernel = launch.kernel();
  const Candidate *change = kernel.promotions.empty() || !launch.configuration.site
                                ? nullptr
                                : bestOf(launch, [](const Candidate &one) {
                                    return one.kind == Candidate::Kind::SinglePrecision;
                                  });
  if (!change)
    return;
  auto promotions = llvm::to_vector(llvm::make_pointer_range(kernel.promotions));
  std::ranges::stable_sort(promotions, std::greater(), [](const Promotion *one) {
    return std::pair(one->point.context.loops.size(), one->instructions + one->extraDoubles);
  });
  const size_t first = findings.entries().size();
  for (const Promotion *promotion : promotions) {
    const std::string &literal = promotion->literals.front().text;
    PendingFinding &pending = findings.inKernel(
        {slowIf(change->speedup() >= launch.settings.thresholds.minSpeedup)},
        promotion->point.location, launch.configuration.launch,
        llvm::formatv(
            "{0} is a double, so these floats are converted, computed in double precision "
            "and converted back; give each literal an f",
            literal.empty() ? "a literal" : literal));
    pending.point(promotion->point);
    recommend(pending, launch, change);
  }
  findings.fold(first, "this expression too");
}

} // namespace cudalaunch
