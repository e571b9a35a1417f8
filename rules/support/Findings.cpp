#include "rules/support/Findings.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

#include "rules/support/Triage.h"

namespace cudalaunch {
namespace {

void addCalls(Finding &finding, const std::vector<Location> &calls, const char *message) {
  for (const Location &call : llvm::reverse(calls))
    finding.related.push_back({call, message});
}

} // namespace

void PendingFinding::relate(const Access &access, std::string message) {
  accesses.push_back(&access);
  point(access, std::move(message));
}

PendingFinding &Findings::at(Assessment assessment, Location location, std::string message) {
  // Part of a recorded launch is worked out from the rest, and the program did run with it.
  if (launch_.configuration.isOnlyRecorded && assessment.impact >= Impact::Wrong)
    assessment.confidence = std::min(assessment.confidence, Confidence::Likely);
  // The other compile targets may be the only ones that it runs on.
  if (const Kernel *kernel = launch_.configuration.kernel; kernel && kernel->target > 0) {
    assessment.confidence = std::min(assessment.confidence, Confidence::Likely);
    message += llvm::formatv(" (when compiled for sm_{0})", kernel->target);
  }
  return entries_.emplace_back(Finding{.rule = std::string(rule_),
                                       .impact = assessment.impact,
                                       .confidence = assessment.confidence,
                                       .location = location,
                                       .kernel = launch_.configuration.kernelName,
                                       .message = std::move(message)});
}

PendingFinding &Findings::atLaunch(Assessment assessment, PendingFinding::Cause cause,
                                   const Launch &launch, std::string message) {
  PendingFinding &pending =
      at(assessment, launch_.configuration.site->location, std::move(message));
  pending.cause = cause;
  // A wrapper's caller is where the sizes are chosen. Calls further out only add noise.
  if (!launch.calls.empty())
    addCalls(pending.finding, {launch.calls.back()}, "launched through this call");
  return pending;
}

PendingFinding &Findings::atBlock(Assessment assessment, std::string message) {
  const Configuration &configuration = launch_.configuration;

  PendingFinding &pending = atLaunch(assessment, PendingFinding::Cause::SlowShape,
                                     configuration.launch, std::move(message));
  // One wrapper launches many kernels with many blocks. A template's instances count as one.
  pending.finding.dedupKey =
      configuration.kernelName.substr(0, configuration.kernelName.find('<')) +
      launch_.traffic().shape().text();
  pending.isPerBlock = true;
  pending.finding.highlight = configuration.launch.blockRange;
  return pending;
}

PendingFinding &Findings::atAccess(Assessment assessment, const Access &access,
                                   const std::string &guessedSizes, std::string message) {
  const Configuration &configuration = launch_.configuration;
  std::vector<std::string> assumed;
  if (launch_.block != launch_.traffic().shape())
    assumed.push_back("a block of " + launch_.traffic().shape().text() +
                      (configuration.site ? "" : ", as no launch was found"));
  if (!launch_.traffic().sampled().assumption.empty())
    assumed.push_back(launch_.traffic().sampled().assumption);
  if (!guessedSizes.empty())
    assumed.push_back(guessedSizes);
  if (!assumed.empty())
    message += " (assuming " + llvm::join(assumed, "; ") + ")";

  PendingFinding &pending = at(assessment, access.location, std::move(message));
  pending.accesses = {&access};
  pending.isPerAccess = true;
  addCalls(pending.finding, access.calls, "reached through this call");
  if (configuration.site)
    pending.finding.related.push_back(
        {configuration.site->location,
         launch_.block ? "launched here with a block of " + launch_.block->text()
                       : "launched here"});
  return pending;
}

PendingFinding &Findings::inKernel(Assessment assessment, const Location &location,
                                   const Launch &launch, std::string message) {
  PendingFinding &pending = at(assessment, location, std::move(message));
  pending.finding.related.push_back({launch_.configuration.site->location, "launched here"});
  if (!launch.calls.empty())
    addCalls(pending.finding, {launch.calls.back()}, "launched through this call");
  return pending;
}

void Findings::fold(size_t first, const char *message) {
  const auto begin = entries_.begin() + static_cast<std::ptrdiff_t>(first);
  if (begin == entries_.end())
    return;
  std::ranges::stable_sort(
      begin, entries_.end(), std::greater(),
      [](const PendingFinding &pending) { return severityOf(pending.finding); });
  for (const PendingFinding &other : llvm::make_range(begin + 1, entries_.end()))
    if (severityOf(other.finding) == severityOf(begin->finding) &&
        other.finding.location != begin->finding.location)
      begin->finding.related.push_back({other.finding.location, message});
  entries_.erase(begin + 1, entries_.end());
}

void PendingFinding::point(const ProgramPoint &access, std::string message) {
  if (!message.empty())
    finding.related.push_back({access.location, std::move(message)});
  addCalls(finding, access.calls, "reached through this call");
}

void PendingFinding::offer(std::string description, std::vector<Edit> edits) {
  if (edits.empty() || llvm::any_of(edits, [](const Edit &edit) {
        return edit.target.text.empty() || llvm::is_contained(edit.target.text, '\n');
      }))
    return;
  finding.recommendation = {edits.front().target.location, ""};
  finding.fix = {std::move(description), false, std::move(edits)};
}

void PendingFinding::offerRemedy(std::string description, std::vector<Edit> edits) {
  offer(std::move(description), std::move(edits));
  if (finding.fix)
    finding.fix->mustRemoveFinding = true;
}

std::string figure(double value) {
  const double tenths = std::round(value * 10);
  return llvm::formatv(std::fmod(tenths, 10) == 0 ? "{0:F0}" : "{0:F1}", tenths / 10);
}

std::string describe(const Shape &block) {
  return llvm::formatv("block of {0} thread{1}{2}", block.threads(),
                       block.threads() == 1 ? "" : "s",
                       block.x == block.threads() ? "" : " (" + block.text() + ")");
}

std::string describe(const UncoalescedAccess &uncoalesced) {
  const Traffic &traffic = uncoalesced.cost.traffic;
  return llvm::formatv(
      "this {0} takes {1} sectors a warp where {2} would do, and uses {3:F0} of {4:F0} bytes moved",
      nameOf(uncoalesced.access->kind), figure(traffic.movedBytes / kSectorBytes),
      uncoalesced.cost.idealSectors(), traffic.usedBytes, traffic.movedBytes);
}

} // namespace cudalaunch
