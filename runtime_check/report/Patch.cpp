#include "runtime_check/report/Patch.h"

#include "runtime_check/core/Edits.h"
#include "runtime_check/report/Words.h"

#include <algorithm>
#include <map>
#include <set>

namespace cudalaunch::check {
namespace {

/// A launch of a few microseconds moves by this much for no reason that lasts.
constexpr double kLeastLossMicroseconds = 1;

/// All instances of a template are one kernel, since they share its text.
using Kernel = std::tuple<std::string, int, std::string>;

Kernel kernelOf(const Site &site) {
  return {site.kernelFile, site.kernelLine, site.kernel.substr(0, site.kernel.find('<'))};
}

double microsecondsSaved(const Row &row) {
  return row.speedup ? row.time->value * (row.speedup->value - 1) : 0;
}

bool isClearlySlower(const Row &row) {
  return row.speedup && row.speedup->value * kGain <= 1 && row.speedup->high < 1 &&
         -microsecondsSaved(row) >= kLeastLossMicroseconds;
}

bool isConfirmed(const Row &row) { return row.acceptable && gains(row); }

/// Every change that was tried, also in the replays that are not reported or did not finish.
std::vector<TriedChange> changesIn(const Journal &journal, const std::vector<Site> &sites) {
  std::vector<TriedChange> changes;
  for (const Entry &entry : journal)
    if (entry.event == Event::Finished || entry.event == Event::TrialAborted)
      for (Row &row : resultOf(entry, sites.at(entry.site)).rows)
        if (isChange(row))
          changes.push_back({entry.site, std::move(row)});
  return changes;
}

/// One set of edits, which several launches may share.
struct Option {
  /// Where it saved most.
  const TriedChange *best = nullptr;
  double saved = 0;
  std::set<Kernel> kernels;
};

/// Those that were confirmed somewhere, the best first.
std::vector<Option> optionsAmong(const std::vector<TriedChange> &changes,
                                 const std::vector<Site> &sites) {
  std::map<std::vector<Edit>, Option> byEdits;
  for (const TriedChange &change : changes) {
    if (change.row.candidate.edits.empty() || !change.row.acceptable)
      continue;
    Option &option = byEdits[change.row.candidate.edits];
    option.saved += microsecondsSaved(change.row);
    option.kernels.insert(kernelOf(sites[change.site]));
    if (isConfirmed(change.row) &&
        (!option.best || microsecondsSaved(change.row) > microsecondsSaved(option.best->row)))
      option.best = &change;
  }
  std::vector<Option> options;
  for (const auto &[edits, option] : byEdits)
    if (option.best)
      options.push_back(option);
  std::ranges::stable_sort(options, std::greater(), &Option::saved);
  return options;
}

/// The same change, though its edits may be those of another launch, or none.
bool isAlike(const Row &a, const Row &b) {
  const Candidate &one = a.candidate, &other = b.candidate;
  return one.kind == other.kind && one.transform == other.transform &&
         (!one.changesKernel() || one.description == other.description) &&
         (one.kind != "grid" || a.trial.geometry.grid == b.trial.geometry.grid) &&
         (one.keepsLaunch() || a.trial.geometry.block == b.trial.geometry.block);
}

bool speaksAgainst(const TriedChange &other, const TriedChange &change,
                   const std::vector<Site> &sites) {
  const Row &row = other.row;
  const bool harms = goesWrong(row) || row.trial.status == Status::Refused || isClearlySlower(row);
  if (!harms || row.candidate.edits == change.row.candidate.edits)
    return harms;
  const Site &here = sites[change.site], &there = sites[other.site];
  // Where the very edits were tried, a variant with the same name says nothing about them.
  if (kernelOf(here) != kernelOf(there) || !isAlike(row, change.row) ||
      std::ranges::count(there.candidates, change.row.candidate.edits, &Candidate::edits) > 0)
    return false;
  // The edit of one launch's block leaves other launches alone, and so does not slow them.
  return goesWrong(row) || row.candidate.changesKernel() ||
         (here.file == there.file && here.line == there.line);
}

std::string subjectOf(const Site &site) {
  return site.kernel + " at " + placeOf(site.file, site.line);
}

std::string objectionTo(const TriedChange &change, const std::vector<TriedChange> &changes,
                        const std::vector<TriedChange> &taken, const std::vector<Site> &sites) {
  for (const TriedChange &other : changes)
    if (speaksAgainst(other, change, sites))
      return "for " + subjectOf(sites[other.site]) + ", " + outcomeOf(other.row);
  for (const TriedChange &other : taken)
    if (overlap(other.row.candidate.edits, change.row.candidate.edits))
      return "its edits overlap those for " + subjectOf(sites[other.site]);
  return "";
}

/// Adds the kernels whose only gains are those that nobody has written down.
void noteGainsWithoutEdits(const std::vector<TriedChange> &changes, const std::vector<Site> &sites,
                           const std::set<Kernel> &served, Patch &patch) {
  std::map<Kernel, const TriedChange *> best;
  for (const TriedChange &change : changes) {
    const Kernel kernel = kernelOf(sites[change.site]);
    if (!isConfirmed(change.row) || !change.row.candidate.edits.empty() || served.contains(kernel))
      continue;
    if (const TriedChange *&held = best[kernel];
        !held || microsecondsSaved(change.row) > microsecondsSaved(held->row))
      held = &change;
  }
  for (const auto &[kernel, change] : best)
    patch.leftOut.push_back({*change, "the linter has no edits for it"});
}

} // namespace

void wantEditedSiblings(std::vector<Site> &sites) {
  std::set<std::vector<Edit>> wanted;
  for (const Site &site : sites)
    for (const Candidate &candidate : site.candidates)
      if (site.wanted && !candidate.edits.empty())
        wanted.insert(candidate.edits);
  for (Site &site : sites)
    for (const Candidate &candidate : site.candidates)
      site.wanted = site.wanted || wanted.contains(candidate.edits);
}

Patch choosePatch(const std::vector<Site> &sites, const Journal &journal,
                  const Obstacle &obstacle) {
  const std::vector<TriedChange> changes = changesIn(journal, sites);
  Patch patch;
  std::set<Kernel> served;
  for (const Option &option : optionsAmong(changes, sites)) {
    if (std::ranges::any_of(option.kernels, [&](const Kernel &k) { return served.contains(k); }))
      continue;
    const TriedChange &change = *option.best;
    std::string reason = objectionTo(change, changes, patch.changes, sites);
    if (reason.empty())
      reason = obstacle(change.row.candidate.edits);
    if (reason.empty()) {
      patch.changes.push_back(change);
      served.insert(option.kernels.begin(), option.kernels.end());
    } else {
      patch.leftOut.push_back({change, reason});
    }
  }
  noteGainsWithoutEdits(changes, sites, served, patch);
  return patch;
}

} // namespace cudalaunch::check
