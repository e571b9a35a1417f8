#include "lint/workspace/Filters.h"

#include "lint/workspace/Suppression.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

/// Asks about the findings in their order, and counts the dropped ones that are no notes.
int drop(Report &report, llvm::function_ref<bool(Finding &)> isDropped) {
  int count = 0;
  for (Finding &finding : std::exchange(report.findings, {})) {
    if (!isDropped(finding))
      report.findings.push_back(std::move(finding));
    else if (finding.severity != Severity::Note)
      ++count;
  }
  return count;
}

/// The places other than its own where a change can cause the finding.
std::vector<Location> causesOf(const Finding &finding, const Report &report) {
  std::vector<Location> places;
  places.reserve(finding.launches.size() + finding.related.size());
  for (const size_t launch : finding.launches)
    places.push_back(report.launches[launch].location);
  for (const Remark &remark : finding.related)
    places.push_back(remark.location);
  if (finding.fix)
    for (const Edit &edit : finding.fix->edits)
      places.push_back(edit.target.location);
  return places;
}

} // namespace

Hidden applyPolicies(Report &report, Workspace &workspace, SourceLines &sources) {
  for (std::vector<Remark> *remarks : {&report.unanalyzed, &report.skipped})
    std::erase_if(*remarks, [&](const Remark &remark) {
      return workspace.policyFor(remark.location.file).isExcluded;
    });
  std::erase_if(report.files,
                [&](const FileReport &file) { return workspace.policyFor(file.path).isExcluded; });
  drop(report, [&](Finding &finding) {
    const Policy &policy = workspace.policyFor(finding.location.file);
    // A note is a guess or is cheap, whatever its rule's warnings are worth to the project.
    if (const auto level = policy.severities.find(finding.rule);
        level != policy.severities.end() && finding.severity != Severity::Note)
      finding.severity = level->second;
    return policy.isExcluded || !policy.settings.rules.contains(finding.rule);
  });

  Hidden hidden;
  Suppressions suppressions(report, sources);
  hidden.suppressed = drop(report, [&](Finding &finding) { return suppressions.hide(finding); });
  for (const FileReport &file : report.files) {
    const Policy &policy = workspace.policyFor(file.path);
    llvm::append_range(report.findings, suppressions.complaints(file.path, policy.settings.rules,
                                                                policy.reportsUnusedSuppressions));
  }
  std::ranges::stable_sort(report.findings, {}, &Finding::location);

  std::map<const Baseline *, Baseline> unspent;
  hidden.known = drop(report, [&](Finding &finding) {
    const Baseline *baseline = workspace.baselineFor(finding.location.file);
    return baseline &&
           unspent.try_emplace(baseline, *baseline).first->second.consume(finding, sources);
  });
  return hidden;
}

int keepChanged(Report &report, const Changes &changes, bool moves, SourceLines &sources) {
  const auto changed = [&](const Location &place) {
    return place.isValid() &&
           changes.touch(place.file, place.line, sources.spanOf(place).end.line + 1);
  };
  for (std::vector<Remark> *remarks : {&report.unanalyzed, &report.skipped})
    std::erase_if(*remarks, [&](const Remark &remark) { return !changed(remark.location); });
  return drop(report, [&](Finding &finding) {
    if (changed(finding.location))
      return false;
    std::vector<Location> places = causesOf(finding, report);
    places.insert(places.begin(), finding.highlight);
    const auto cause = llvm::find_if(places, changed);
    if (cause != places.end() && moves)
      moveFinding(finding, *cause);
    return cause == places.end();
  });
}

void moveFinding(Finding &finding, Location place) {
  std::erase_if(finding.related, [&](const Remark &remark) { return remark.location == place; });
  finding.related.insert(finding.related.begin(), {finding.location, finding.message});
  finding.message = llvm::formatv("at {0}:{1}: {2}", displayPath(finding.location.file),
                                  finding.location.line, finding.message);
  finding.location = place;
  finding.highlight = {};
}

} // namespace cudalaunch
