#include "runtime_check/report/Words.h"

#include "runtime_check/core/Support.h"

#include <algorithm>
#include <map>
#include <set>

namespace cudalaunch::check {
namespace {

std::string errorOf(const Trial &trial) {
  return trial.detail + (trial.tolerance ? format(" (%.2g is allowed)", *trial.tolerance) : "");
}

} // namespace

const char *nameOf(Verdict verdict) {
  return std::array{"confirmed",  "smaller than predicted", "refuted", "output differs", "no gain",
                    "not checked"}[size_t(verdict)];
}

const char *nameOf(Status status) {
  return std::array{"pending", "timed", "not run", "refused", "crashed", "hung"}[size_t(status)];
}

const char *nameOf(Output output) {
  return std::array{"same", "within tolerance", "unverified", "differs"}[size_t(output)];
}

std::string factor(std::optional<double> speedup) {
  return speedup ? format("%.2fx", *speedup) : "-";
}

std::string factor(std::optional<double> least, std::optional<double> most) {
  return least && most ? format("%.2f-%.2fx", *least, *most) : factor(least);
}

std::string placeOf(const std::string &file, int line) { return file + ":" + std::to_string(line); }

std::string titleOf(const LaunchResult &launch, const Site &site) {
  const Geometry &geometry = launch.rows.front().trial.geometry;
  return site.kernel + "<<<" + toText(geometry.grid) + ", " + toText(geometry.block) + ">>>";
}

std::string changeOf(const Row &row) {
  const Geometry &geometry = row.trial.geometry;
  const std::string &kind = row.candidate.kind;
  if (row.trial.origin <= Origin::Rebuilt)
    return row.trial.origin == Origin::Program ? "original" : "original, rebuilt";
  if (const Candidate &rewrite = row.candidate; rewrite.isRewrite())
    return (!rewrite.description.empty() ? rewrite.description
            : !rewrite.transform.empty() ? rewrite.transform
                                         : kind) +
           (rewrite.keepsLaunch() ? "" : " (block " + toText(geometry.block) + ")");
  if (kind == "pad-tile")
    return "padded tile";
  if (kind == "grid")
    return "grid " + toText(geometry.grid);
  return (kind == "swap-axes" ? "swapped axes" : kind) + (kind == "block" ? " " : ", block ") +
         toText(geometry.block);
}

std::string outcomeOf(const Row &row) {
  const Trial &trial = row.trial;
  const std::string change = changeOf(row);
  if (trial.status == Status::Crashed || trial.status == Status::Hung)
    return change + " " + trial.detail;
  if (trial.status != Status::Timed)
    return change + " was " + nameOf(trial.status) + ": " + trial.detail;
  if (trial.output == Output::Differs)
    return change + " changes " + errorOf(trial);
  const std::string speed = change + (row.speedup->value >= 1.005 ? " is " : " runs at ") +
                            factor(row.speedup->value) +
                            (row.speedup->value >= 1.005 ? " faster" : " the speed");
  return row.acceptable ? speed : speed + ", but its output cannot be verified";
}

std::vector<std::string> notesOn(const LaunchResult &launch) {
  std::vector<std::string> notes = launch.replay.caveats;
  if (launch.replay.tolerance)
    notes.push_back(format("the original differs from itself, so a relative error of %.2g is "
                           "allowed in the buffers where it does",
                           *launch.replay.tolerance));
  for (const Row *row : listedRows(launch))
    if (row->trial.status != Status::Timed || row->trial.output == Output::Differs)
      notes.push_back(outcomeOf(*row));
    else if (row->trial.output == Output::Unverified && row->candidate.isRewrite() &&
             !row->trial.detail.empty())
      notes.push_back(changeOf(*row) + " cannot be verified: " + row->trial.detail);
  if (launch.best) {
    const Row &row = launch.rows[*launch.best];
    const Candidate &best = row.candidate;
    if (best.reordersFloats && row.trial.output == Output::WithinTolerance)
      notes.push_back("the best change rounds differently: " + errorOf(row.trial));
    if (best.kind == "pad-tile" && !best.description.empty())
      notes.push_back("the change: " + best.description);
    if (!best.safe && !best.condition.empty())
      notes.push_back("the output was compared on this data only: " + best.condition);
  }
  return notes;
}

std::string skipsIn(const Journal &journal) {
  std::set<int> sites;
  std::map<std::string, std::set<int>> reasons;
  for (const Entry &entry : journal)
    if (entry.event == Event::Skipped || entry.event == Event::Failed) {
      sites.insert(entry.site);
      reasons[entry.text].insert(entry.site);
    }
  if (sites.empty())
    return "";
  const auto commonest =
      std::ranges::max_element(reasons, {}, [](const auto &one) { return one.second.size(); });
  return format("skipped launches at %zu site%s%s: ", sites.size(), sites.size() == 1 ? "" : "s",
                reasons.size() == 1 ? "" : ", most often because") +
         commonest->first;
}

std::string tallyOf(const Results &results) {
  std::vector<std::string> parts;
  for (int verdict = 0; verdict <= int(Verdict::NotChecked); ++verdict)
    if (const auto count =
            std::ranges::count(results.judgements, Verdict(verdict), &Judgement::verdict))
      parts.push_back(std::to_string(count) + " " + nameOf(Verdict(verdict)));
  return parts.empty() ? "No warning about speed to check; --all checks every launch"
                       : join(parts, ", ");
}

std::string summaryOf(const Patch &patch) {
  const size_t count = patch.changes.size();
  if (count > 0)
    return patch.file + format(" holds %zu change%s for git apply", count, count == 1 ? "" : "s");
  return patch.file + " is empty, since no " +
         (patch.leftOut.empty() ? "change was confirmed" : "confirmed change can go into it");
}

std::vector<std::string> contentsOf(const Patch &patch, const std::vector<Site> &sites) {
  const auto describe = [&](const TriedChange &change) {
    const Site &site = sites[change.site];
    return placeOf(site.file, site.line) + ": " + site.kernel + ": " + outcomeOf(change.row);
  };
  std::vector<std::string> lines(patch.changes.size());
  std::ranges::transform(patch.changes, lines.begin(), describe);
  for (const auto &[change, reason] : patch.leftOut)
    lines.push_back(describe(change) + ", but is left out: " + reason);
  return lines;
}

std::string methodOf(const Results &results) {
  return "Medians of interleaved runs on " + results.gpu +
         ", with 95% intervals and the L2 cache " +
         (results.settings.coldCache ? "emptied" : "warmed") + " before each" +
         (results.report.gpu.empty() ? "" : "; predictions for " + results.report.gpu);
}

std::vector<const Row *> listedRows(const LaunchResult &launch) {
  std::vector<const Row *> rows;
  for (size_t i = 0; i < launch.rows.size(); ++i) {
    const Trial &trial = launch.rows[i].trial;
    if (trial.origin < Origin::Sweep || launch.best == i || trial.status >= Status::Crashed)
      rows.push_back(&launch.rows[i]);
  }
  return rows;
}

std::vector<std::vector<std::string>> tableOf(const LaunchResult &launch) {
  std::vector<std::vector<std::string>> table = {{"change", "time (us)", "speedup", "interval",
                                                  "predicted", "registers", "occupancy", "output"}};
  for (const Row *row : listedRows(launch)) {
    const Trial &trial = row->trial;
    const bool timed = trial.status == Status::Timed;
    const bool best = launch.best && row == &launch.rows[*launch.best];
    const bool repeated = row->speedup && trial.microseconds.size() > 1;
    table.push_back({changeOf(*row) + (best ? " (best)" : ""),
                     timed ? format("%.1f", row->time->value) : "-",
                     row->speedup ? factor(row->speedup->value) : "-",
                     repeated ? format("%.2f-%.2f", row->speedup->low, row->speedup->high) : "-",
                     factor(row->candidate.predicted, row->candidate.predictedAtMost),
                     timed ? std::to_string(trial.registers) : "-",
                     timed ? format("%.0f%%", trial.occupancy * 100) : "-",
                     !timed         ? nameOf(trial.status)
                     : row->speedup ? nameOf(trial.output)
                                    : "-"});
  }
  return table;
}

} // namespace cudalaunch::check
