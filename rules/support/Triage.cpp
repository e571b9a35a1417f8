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
  if (configuration.launch.isUnreached || configuration.launch.isUncalled)
    return "the code never runs";
  // PyTorch's operators take doubles for checks of their gradients.
  if (configuration.launch.isForDoubleTensors && !launch.recorded)
    return "it holds only for tensors of doubles";
  if (!pending.isPerBlock && !pending.isPerAccess)
    return nullptr;
  if (launch.isSingleBlock() &&
      (pending.isPerBlock || pending.accesses.front()->context.loops.empty()))
    return "the launch has a single block";
  if (pending.isPerAccess)
    return isSparse(*pending.accesses.front()) ? "few lanes are likely to get here" : nullptr;
  // A recording may show that the choice is a costly one.
  constexpr double kCostlyChoice = 1.5;
  if (configuration.isDispatched &&
      !(configuration.recordedMicroseconds && pending.finding.speedup() >= kCostlyChoice))
    return "the code picks this block on purpose";
  return onlyPrints(launch.kernel()) ? "the kernel only prints" : nullptr;
}

/// The same load again, a load of what was just stored, or an access beside it whose lanes lie
/// just as far apart.
bool areRedundant(const Access &a, const Access &b) {
  if (a.kind == AccessKind::Store && b.kind == AccessKind::Load && a.space == Space::Global &&
      &a < &b && a.address == b.address && a.context.loops == b.context.loops)
    return true;
  // One index that serves several arrays is mended once.
  if (!a.context.loops.empty() && a.context.loops == b.context.loops &&
      offsetOf(a.address) == offsetOf(b.address))
    return true;
  return a.kind == b.kind && rootOf(a.address) == rootOf(b.address) &&
         ((a.kind == AccessKind::Load && a.address == b.address) ||
          (a.context.loops == b.context.loops &&
           (Polynomial::of(offsetOf(a.address)) - Polynomial::of(offsetOf(b.address)))
               .termsUsing(kUsesThread | kUsesData)
               .known()));
}

struct Weighed {
  PendingFinding &pending;
  const Access &access;
  double cost;
  /// It, and those that have its cause.
  std::vector<const Access *> together = {&access};
};

/// An access that takes too small a part of the work for any change to pay is minor, unless it is
/// one of many such that add up.
void triageByShare(const LaunchContext &launch, Execution &execution, std::vector<Weighed> &all) {
  constexpr double kLeastAlone = 1.0 / 8, kLeastTogether = 1.0 / 3;
  const Shares shares(execution);
  std::vector<Finding *> small;
  std::vector<const Access *> accesses;
  for (Weighed &one : all)
    if (Finding &finding = one.pending.finding;
        finding.severity == Severity::Warning &&
        finding.speedup() < launch.settings.thresholds.minSpeedup &&
        shares.ofLines(one.together) < kLeastAlone) {
      small.push_back(&finding);
      llvm::append_range(accesses, one.together);
    }
  if (shares.ofLines(accesses) < kLeastTogether)
    for (Finding *finding : small)
      lower(*finding, "the kernel's other work takes far longer");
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
      llvm::append_range(major->together, minor.together);
    }
  }
  if (!all.empty())
    triageByShare(launch, execution, all);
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
