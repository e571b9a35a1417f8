#include "rules/Precedence.h"

#include "lint/facts/Polynomial.h"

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

/// The same load again, a load of what was just stored, or the next element's access beside it.
bool areTwins(const Access &a, const Access &b) {
  if (a.kind == AccessKind::Store && b.kind == AccessKind::Load && a.space == Space::Global &&
      &a < &b && a.address == b.address && a.context.loops == b.context.loops)
    return true;
  return a.kind == b.kind && rootOf(a.address) == rootOf(b.address) &&
         ((a.kind == AccessKind::Load && a.address == b.address) ||
          (a.context.loops == b.context.loops &&
           (Polynomial::of(offsetOf(a.address)) - Polynomial::of(offsetOf(b.address))).known()));
}

/// What the kernel's loops move for each thread.
double bytesInLoops(Execution &execution) {
  double bytes = 0;
  for (const Access &other : execution.kernel().accesses)
    if (!other.context.loops.empty())
      bytes += execution.repeatsOf(other.context) * other.bytes *
               execution.trafficOf(other).value_or(Traffic{.share = 1}).share;
  return bytes;
}

/// Leaves the warning to the access that costs the time. One that costs far less, or is its twin,
/// becomes a note, and is listed under it.
void demoteMinorAccesses(const Subject &launch, std::vector<Claim> &claims) {
  constexpr double kFarLess = 64;
  struct Weighed {
    Claim &claim;
    const Access &access;
    double cost;
  };
  Execution &execution = launch.execution(launch.shape());
  std::vector<Weighed> all;
  for (Claim &claim : claims)
    if (claim.finding.severity == Severity::Warning && claim.cause == Claim::Cause::Own &&
        claim.accesses.size() == 1) {
      const Access &access = *claim.accesses.front();
      const double share = execution.trafficOf(access).value_or(Traffic()).share;
      all.push_back(
          {claim, access, execution.repeatsOf(access.context) * share * claim.finding.cost});
    }
  for (Weighed &minor : all) {
    const auto major = llvm::find_if(all, [&](const Weighed &other) {
      return other.claim.finding.severity == Severity::Warning &&
             other.access.space == minor.access.space &&
             other.access.location.line != minor.access.location.line &&
             (other.cost >= kFarLess * minor.cost ||
              (&other < &minor && areTwins(other.access, minor.access)));
    });
    if (major != all.end()) {
      minor.claim.finding.severity = Severity::Note;
      major->claim.point(minor.access, "this access too");
    }
  }
  // An access is minor too if it runs once, beside loops that go through many times as much memory.
  constexpr double kManyTimes = 256;
  auto once = llvm::make_filter_range(
      all, [](const Weighed &one) { return one.access.context.loops.empty(); });
  const double inLoops = once.empty() ? 0 : bytesInLoops(execution);
  for (Weighed &one : once)
    if (inLoops >= kManyTimes * one.access.bytes)
      one.claim.finding.severity = Severity::Note;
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

void dropImplied(std::vector<Finding> &findings) {
  for (const auto &[telling, implied] : {std::pair("column-major-access", "strided-access"),
                                         {"shared-memory-overrun", "block-size-assumption"}}) {
    std::map<Location, Severity> told;
    for (const Finding &finding : findings)
      if (finding.rule == telling)
        told[finding.location] = std::max(told[finding.location], finding.severity);
    std::erase_if(findings, [&](const Finding &finding) {
      return finding.rule == implied && told.contains(finding.location) &&
             told[finding.location] >= finding.severity;
    });
  }
}

} // namespace cudalaunch
