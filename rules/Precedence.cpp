#include "rules/Precedence.h"

namespace cudalaunch {
namespace {

bool shareCause(const Claim &earlier, const Claim &later) {
  using Cause = Claim::Cause;
  if (earlier.array && earlier.array == later.array)
    return earlier.finding.rule != later.finding.rule;
  if (later.cause == Cause::Own)
    return std::ranges::find_first_of(earlier.accesses, later.accesses) != earlier.accesses.end();
  // A shape that is only perhaps wrong is still slow.
  return (earlier.cause == later.cause && later.cause != Cause::Risk) ||
         (earlier.finding.severity != Severity::Note &&
          (earlier.cause == Cause::WrongShape ||
           (earlier.cause == Cause::WrongGrid && later.cause == Cause::Risk)));
}

/// Leaves the warning to the access that costs the time. One beside it that runs far less often,
/// or that loads the same address again, becomes a note, and is listed under it.
void demoteMinorAccesses(const Subject &launch, std::vector<Claim> &claims) {
  constexpr double kFarLess = 64;
  Execution execution(launch.kernel, {launch.shape(), launch.grid}, Guesses::Kind::Aligned);
  std::vector<std::pair<double, Claim *>> weighed;
  for (Claim &claim : claims) {
    if (claim.finding.severity != Severity::Warning || claim.cause != Claim::Cause::Own ||
        claim.accesses.size() != 1 || claim.accesses.front()->space != Space::Global)
      continue;
    weighed.emplace_back(execution.repeatsOf(claim.accesses.front()->context) * claim.finding.cost,
                         &claim);
  }
  for (const auto [index, minor] : llvm::enumerate(weighed)) {
    const Access &own = *minor.second->accesses.front();
    for (const auto [other, major] : llvm::enumerate(weighed)) {
      const Access &access = *major.second->accesses.front();
      const bool repeatsIt = other < index && own.kind == AccessKind::Load &&
                             access.kind == own.kind && access.address == own.address;
      if (major.second->finding.severity == Severity::Warning &&
          access.location.line != own.location.line &&
          (repeatsIt || major.first >= kFarLess * minor.first)) {
        minor.second->finding.severity = Severity::Note;
        major.second->point(own, "this access too, at less cost");
        break;
      }
    }
  }
}

} // namespace

std::vector<Finding> settle(const Subject &launch, std::deque<Claim> claims) {
  std::vector<Claim> kept;
  for (Claim &claim : claims) {
    const auto rival =
        llvm::find_if(kept, [&](const Claim &earlier) { return shareCause(earlier, claim); });
    if (rival == kept.end()) {
      kept.push_back(std::move(claim));
    } else if (claim.cause != Claim::Cause::Own) {
      // The graver finding tells of the cause, with the accesses of both.
      if (claim.finding.severity > rival->finding.severity ||
          (claim.finding.severity == rival->finding.severity && rival->yields))
        std::swap(claim, *rival);
      llvm::append_range(rival->accesses, claim.accesses);
      if (rival->cause == Claim::Cause::SlowShape)
        llvm::append_range(rival->finding.related, claim.finding.related);
    }
  }
  demoteMinorAccesses(launch, kept);
  std::vector<Finding> result;
  result.reserve(kept.size());
  for (Claim &claim : kept)
    result.push_back(std::move(claim.finding));
  return result;
}

} // namespace cudalaunch
