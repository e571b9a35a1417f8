#include "rules/support/Triage.h"

#include "lint/facts/Polynomial.h"
#include "lint/model/cost/Shares.h"

namespace cudalaunch {
namespace {

void lower(Finding &finding, const char *reason) {
  finding.impact = Impact::Minor;
  finding.minorBecause = reason;
  finding.severity = severityOf(finding);
}

bool onlyPrints(const Kernel &kernel) {
  return llvm::all_of(kernel.accesses(),
                      [](const Access &access) { return access.kind == AccessKind::Load; }) &&
         llvm::any_of(kernel.all<Effect>(),
                      [](const Effect &effect) { return effect.kind == op::Effect::Kind::Print; });
}

const char *whyMinor(const LaunchContext &launch, const PendingFinding &pending) {
  const Configuration &configuration = launch.configuration;
  if (!pending.isPerBlock && !pending.isPerAccess)
    return nullptr;
  if (configuration.launch.isUnreached || configuration.launch.isUncalled)
    return "the code never runs";
  if (launch.isSingleBlock() &&
      (pending.isPerBlock || pending.accesses.front()->context.loops.empty()))
    return "the launch has a single block";
  if (pending.isPerAccess)
    return isSparse(*pending.accesses.front()) ? "few lanes are likely to get here" : nullptr;
  if (configuration.isDispatched)
    return "the code picks this block on purpose";
  return onlyPrints(launch.kernel()) ? "the kernel only prints" : nullptr;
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

} // namespace

Severity severityOf(const Finding &finding) {
  if (finding.impact == Impact::Minor || finding.confidence == Confidence::Possible)
    return Severity::Note;
  return finding.impact == Impact::Fatal && finding.confidence == Confidence::Certain
             ? Severity::Error
             : Severity::Warning;
}

void triage(const LaunchContext &launch, PendingFinding &pending) {
  pending.finding.severity = severityOf(pending.finding);
  if (const char *reason =
          pending.finding.impact == Impact::Slow ? whyMinor(launch, pending) : nullptr)
    lower(pending.finding, reason);
}

void triageAccesses(const LaunchContext &launch, std::vector<PendingFinding> &entries) {
  constexpr double kFarLess = 64;
  struct Weighed {
    PendingFinding &pending;
    const Access &access;
    double cost;
  };
  Execution &execution = launch.traffic().execution(launch.traffic().shape());
  std::vector<Weighed> all;
  for (PendingFinding &pending : entries)
    if (pending.finding.severity == Severity::Warning && pending.isPerAccess &&
        pending.accesses.size() == 1) {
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
      lower(minor.pending.finding, "another access has the same cause, or costs far more");
      major->pending.point(minor.access, "this access too");
    }
  }
  if (all.empty())
    return;
  // So is one whose line or array takes too small a part of the work for any change to pay.
  constexpr double kLeastForLine = 0.03, kLeastForArray = 0.08;
  const Shares shares(execution);
  for (Weighed &one : all)
    if (one.pending.finding.severity == Severity::Warning &&
        one.pending.finding.speedup() < launch.settings.thresholds.minSpeedup &&
        (shares.ofLine(one.access) < kLeastForLine || shares.ofArray(one.access) < kLeastForArray))
      lower(one.pending.finding, "the kernel's other work takes far longer");
}

void weighByRecording(Report &report) {
  constexpr double kNextToNone = 0.01;
  for (Finding &finding : report.findings) {
    if (finding.impact >= Impact::Wrong || finding.launches.empty() ||
        llvm::any_of(finding.launches,
                     [&](size_t index) { return !report.launches[index].timeShare; }))
      continue;
    double share = 0;
    for (const size_t index : finding.launches)
      share += report.launches[index].timeShare.value_or(0);
    finding.timeShare = std::min(share, 1.0);
    if (finding.impact == Impact::Slow && share < kNextToNone)
      lower(finding, "the kernel takes next to no time in the recording");
  }
}

} // namespace cudalaunch
