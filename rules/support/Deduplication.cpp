#include "rules/support/Deduplication.h"

#include "lint/facts/Polynomial.h"

namespace cudalaunch {
namespace {

bool shareCause(const PendingFinding &earlier, const PendingFinding &later) {
  using Cause = PendingFinding::Cause;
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
bool areRedundant(const Access &a, const Access &b) {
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
void demoteMinorAccesses(const LaunchContext &launch, std::vector<PendingFinding> &entries) {
  constexpr double kFarLess = 64;
  struct Weighed {
    PendingFinding &pending;
    const Access &access;
    double cost;
  };
  Execution &execution = launch.traffic().execution(launch.traffic().shape());
  std::vector<Weighed> all;
  for (PendingFinding &pending : entries)
    if (pending.finding.severity == Severity::Warning &&
        pending.cause == PendingFinding::Cause::Own && pending.accesses.size() == 1) {
      const Access &access = *pending.accesses.front();
      const double share = execution.trafficOf(access).value_or(Traffic()).share;
      all.push_back(
          {pending, access, execution.repeatsOf(access.context) * share * pending.finding.cost});
    }
  for (Weighed &minor : all) {
    const auto major = llvm::find_if(all, [&](const Weighed &other) {
      return other.pending.finding.severity == Severity::Warning &&
             other.access.space == minor.access.space &&
             other.access.location.line != minor.access.location.line &&
             (other.cost >= kFarLess * minor.cost ||
              (&other < &minor && areRedundant(other.access, minor.access)));
    });
    if (major != all.end()) {
      minor.pending.finding.severity = Severity::Note;
      major->pending.point(minor.access, "this access too");
    }
  }
  // An access is minor too if it runs once, beside loops that go through many times as much memory.
  constexpr double kManyTimes = 256;
  auto once = llvm::make_filter_range(
      all, [](const Weighed &one) { return one.access.context.loops.empty(); });
  const double inLoops = once.empty() ? 0 : bytesInLoops(execution);
  for (Weighed &one : once)
    if (inLoops >= kManyTimes * one.access.bytes)
      one.pending.finding.severity = Severity::Note;
}

} // namespace

std::vector<Finding> deduplicate(const LaunchContext &launch, std::deque<PendingFinding> entries) {
  std::vector<PendingFinding> kept;
  for (PendingFinding &pending : entries) {
    const auto rival = llvm::find_if(
        kept, [&](const PendingFinding &earlier) { return shareCause(earlier, pending); });
    if (rival == kept.end()) {
      kept.push_back(std::move(pending));
    } else if (pending.cause != PendingFinding::Cause::Own) {
      // The graver finding tells of the cause, with the accesses of both.
      if (pending.finding.severity > rival->finding.severity ||
          (pending.finding.severity == rival->finding.severity && rival->yields))
        std::swap(pending, *rival);
      llvm::append_range(rival->accesses, pending.accesses);
      if (rival->cause == PendingFinding::Cause::SlowShape)
        llvm::append_range(rival->finding.related, pending.finding.related);
    }
  }
  demoteMinorAccesses(launch, kept);
  std::vector<Finding> result;
  result.reserve(kept.size());
  for (PendingFinding &pending : kept)
    result.push_back(std::move(pending.finding));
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
