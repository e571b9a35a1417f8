#include "rules/Recommendation.h"

#include "lint/advice/Description.h"

#include <cmath>

namespace cudalaunch {
namespace {

bool isSafeFix(const Candidate &candidate) {
  return candidate.condition.empty() && !candidate.edits.empty();
}

bool isTiedByKernel(const Subject &launch) {
  return launch.freedom().tie && launch.configuration.kernel;
}

std::string gainOf(const Subject &launch, const Candidate &candidate) {
  if (candidate.measuredSpeedup)
    return llvm::formatv("was measured to be {0} faster", timesText(*candidate.measuredSpeedup));
  if (!candidate.predictedSpeedup)
    return "should be faster, but there is no figure, as " + launch.workload().doubt;
  const std::string assumed = assumptionsOf(launch);
  return llvm::formatv("is predicted to be {0} faster on {1}{2}",
                       timesText(*candidate.predictedSpeedup), launch.gpu().name,
                       assumed.empty() ? "" : " (assuming " + assumed + ")");
}

} // namespace

const Candidate *bestOf(const Subject &launch, Mends mends) {

  const Candidate *best = nullptr;
  for (const Candidate &candidate : llvm::make_filter_range(launch.candidates(), mends)) {
    best = best ? best : &candidate;
    if (isSafeFix(candidate) &&
        candidate.speedup().value_or(1) >= std::sqrt(best->speedup().value_or(1)))
      return &candidate;
  }
  return best;
}

Shape bestBlockOr(const Subject &launch, const Shape &otherwise) {
  const Candidate *best = bestOf(launch, changesBlock);
  return best ? blockOf(*best) : otherwise;
}

std::string useOrRework(const Subject &launch, const std::string &advice) {
  return (isTiedByKernel(launch) ? "rework the kernel and its launch for " : "use ") + advice;
}

std::optional<double> gainOfBestBlock(const Subject &launch) {
  if (launch.freedom().axes[0].kind == AxisFreedom::Kind::Fixed || launch.freedom().tie ||
      !launch.problem())
    return std::nullopt;
  if (const auto best = llvm::find_if(launch.candidates(), changesBlock);
      best != launch.candidates().end())
    return best->speedup();
  return launch.workload().doubt.empty() ? std::optional(1.0) : std::nullopt;
}

void recommend(Claim &claim, const Subject &launch, const Candidate *candidate) {
  if (!candidate)
    return;
  Finding &finding = claim.finding;
  finding.predictedSpeedup = candidate->predictedSpeedup;
  finding.measuredSpeedup = candidate->measuredSpeedup;

  std::string message =
      (changesBlock(*candidate) ? blockOf(*candidate).text() : candidate->description) + " " +
      gainOf(launch, *candidate);
  if (!candidate->condition.empty())
    message += ", and keeps the result if " + candidate->condition;
  Location place = launch.configuration.launch.blockRange;
  if (!candidate->edits.empty()) {
    // Without a figure, nothing shows that the change pays.
    const bool isSafe = candidate->condition.empty() && candidate->speedup();
    message += llvm::formatv("; --fix{0}{1} applies it", isSafe ? "" : " --unsafe-fixes",
                             finding.severity == Severity::Note ? " --notes" : "");
    finding.fix = {
        (candidate->kind == Candidate::Kind::Block || candidate->kind == Candidate::Kind::Grid
             ? "use "
             : "mend by ") +
            candidate->description,
        isSafe, candidate->edits};
    place = candidate->edits.front().target.location;
  }
  finding.recommendation = {place.isValid() ? place : finding.location, message};
}

void recommendBlock(Claim &claim, const Subject &launch) {
  const std::optional<Remark> &tie = launch.freedom().tie;
  if (isTiedByKernel(launch))
    claim.finding.recommendation = {tie->location,
                                    "the block cannot change alone: " + tie->message};
  else
    recommend(claim, launch, bestOf(launch, changesBlock));
}

} // namespace cudalaunch
