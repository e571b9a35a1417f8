#include "rules/support/Recommendation.h"

#include <cmath>

namespace cudalaunch {
namespace {

bool isSafeFix(const Candidate &candidate) {
  return candidate.condition.empty() && !candidate.edits.empty();
}

bool dependsOnBlock(const LaunchContext &launch) {
  return launch.bounds().independence().dependence && launch.configuration.kernel &&
         (!launch.bounds().independence().mayChange() || !bestOf(launch, changesBlock));
}

std::string gainOf(const LaunchContext &launch, const Candidate &candidate) {
  if (candidate.measuredSpeedup)
    return llvm::formatv("was measured to be {0} faster", timesText(*candidate.measuredSpeedup));
  if (candidate.speedupRange)
    return llvm::formatv("is predicted to be {0} faster on {1}, depending on {2}",
                         timesText(*candidate.speedupRange), launch.gpu().name,
                         candidate.dependsOn.empty() ? launch.cost().assumedNames()
                                                     : candidate.dependsOn);
  if (!candidate.predictedSpeedup)
    return "should be faster, but there is no figure, as " + launch.cost().workload().unknownReason;
  const std::string assumed =
      launch.cost().alternatives().empty() ? launch.cost().assumptions() : "";
  return llvm::formatv("is predicted to be {0} faster on {1}{2}",
                       timesText(*candidate.predictedSpeedup), launch.gpu().name,
                       assumed.empty() ? "" : " (assuming " + assumed + ")");
}

} // namespace

const Candidate *bestOf(const LaunchContext &launch, CandidateFilter filter) {
  const Candidate *best = nullptr;
  for (const Candidate &candidate : llvm::make_filter_range(launch.fixes().candidates(), filter)) {
    best = best ? best : &candidate;
    // A safe block that pays goes before one that takes work by hand, or a count of registers.
    const double half = std::sqrt(best->speedup().value_or(1));
    const bool yields =
        changesBlock(*best) &&
        (best->edits.empty() || blockOf(*best).threads() > blockOf(candidate).threads());
    const double enough = yields ? std::min(launch.leastGain(), half) : half;
    if (candidate.speedup().value_or(1) < enough)
      continue;
    if (isSafeFix(candidate))
      return &candidate;
    if (changesBlock(*best) && best->edits.empty() && !candidate.edits.empty())
      best = &candidate;
  }
  return best;
}

Shape bestBlockOr(const LaunchContext &launch, const Shape &otherwise) {
  const Candidate *best = bestOf(launch, changesBlock);
  return best ? blockOf(*best) : otherwise;
}

std::string useOrRework(const LaunchContext &launch, const std::string &advice) {
  return (dependsOnBlock(launch) ? "rework the kernel and its launch for " : "use ") + advice;
}

std::optional<double> gainOfBestBlock(const LaunchContext &launch) {
  if (!launch.bounds().independence().axes[0].mayChange() || !launch.cost().concrete())
    return std::nullopt;
  if (const auto best = llvm::find_if(launch.fixes().candidates(), changesBlock);
      best != launch.fixes().candidates().end()) {
    // A launch's overhead varies by more than this.
    constexpr double kLeastMicroseconds = 1.8;
    if (const std::optional<double> now = launch.configuration.recordedMicroseconds;
        now && best->predictedSpeedup && !best->measuredSpeedup &&
        *now * (1 - 1 / *best->predictedSpeedup) < kLeastMicroseconds)
      return 1;
    // Half of the gain must be there at every plausible size.
    if (const SpeedupRange &range = best->speedupRange; range && !best->measuredSpeedup)
      return std::min(range->back(), range->front() * range->front());
    return best->speedup();
  }
  return launch.cost().workload().unknownReason.empty() ? std::optional(1.0) : std::nullopt;
}

std::optional<Shape> clearlyFasterBlock(const LaunchContext &launch) {
  if ((!launch.gpu().isNamed && !launch.configuration.recorded) ||
      gainOfBestBlock(launch) < launch.leastGain())
    return std::nullopt;
  // With many idle blocks, the gain comes from the grid that follows the block.
  const Workload &load = launch.cost().workload();
  const Candidate *best = bestOf(launch, changesBlock);
  // A block that only seems to suit the kernel must be worth checking that.
  constexpr double kLeastUnprovenGain = 1.15;
  if (best && best->addedSharedBytes && best->speedup() < kLeastUnprovenGain)
    return std::nullopt;
  return best && load.idleBlocks < load.blocks / 8 ? std::optional(blockOf(*best)) : std::nullopt;
}

void recommend(PendingFinding &pending, const LaunchContext &launch, const Candidate *candidate) {
  if (!candidate)
    return;
  Finding &finding = pending.finding;
  finding.predictedSpeedup = candidate->predictedSpeedup;
  finding.measuredSpeedup = candidate->measuredSpeedup;
  finding.speedupRange = candidate->speedupRange;
  finding.transform = candidate->transform;

  std::string message =
      (changesBlock(*candidate) ? blockOf(*candidate).text() : candidate->description) + " " +
      gainOf(launch, *candidate);
  if (!candidate->condition.empty())
    message += ", and keeps the result if " + candidate->condition;
  if (!candidate->obstacle.empty())
    message += "; there is no fix, since " + candidate->obstacle;
  const bool isRewrite = candidate->kind == Candidate::Kind::Rewrite;
  Location place = isRewrite ? launch.kernel().location : launch.configuration.launch.blockRange;
  if (!candidate->edits.empty()) {
    // Without a figure, nothing shows that the change pays.
    const bool isSafe = candidate->condition.empty() && candidate->speedup();

    finding.fix = {
        (candidate->kind == Candidate::Kind::SwapAxes || candidate->kind == Candidate::Kind::PadTile
             ? "fix by "
             : "use ") +
            candidate->description,
        isSafe,
        candidate->edits,
        candidate->sharedKernel,
        isRewrite,
        isRewrite ? place : Location()};
    place = isRewrite ? place : candidate->edits.front().target.location;
  }
  finding.recommendation = {place.isValid() ? place : finding.location, message};
}

void recommendRewrite(PendingFinding &pending, const LaunchContext &launch, const Location &access,
                      const Candidate *other) {
  constexpr double kClearlyMore = 1.5;
  if (other && isSafeFix(*other))
    return recommend(pending, launch, other);
  const auto addresses = [&](const Candidate &one) {
    return llvm::is_contained(one.places, access) && one.transform != "keep-in-register";
  };
  const Candidate *rewrite =
      bestOf(launch, [&](const Candidate &one) { return addresses(one) && !one.edits.empty(); });
  rewrite = rewrite ? rewrite : bestOf(launch, addresses);
  if (rewrite && (!other || rewrite->speedup() >= kClearlyMore * other->speedup().value_or(1)))
    return recommend(pending, launch, rewrite);
  recommend(pending, launch, other);
  if (const std::string refusal = launch.fixes().refusalAt(access); !other && !refusal.empty())
    pending.finding.recommendation = {launch.kernel().location,
                                      "the kernel is not rewritten, since " + refusal};
}

void recommendBlock(PendingFinding &pending, const LaunchContext &launch) {
  const std::optional<Remark> &dependence = launch.bounds().independence().dependence;
  if (dependsOnBlock(launch))
    pending.finding.recommendation = {dependence->location,
                                      "the block cannot change alone: " + dependence->message};
  else
    recommend(pending, launch, bestOf(launch, changesBlock));
}

} // namespace cudalaunch
