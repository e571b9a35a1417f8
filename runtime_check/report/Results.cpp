#include "runtime_check/report/Results.h"

#include "runtime_check/core/Support.h"
#include "runtime_check/report/Remedies.h"
#include "runtime_check/report/Words.h"

#include <algorithm>

namespace cudalaunch::check {
namespace {

/// A prediction is confirmed by this share of its speedup, and of its gain over 1.
constexpr double kShareOfSpeedup = 0.8, kShareOfGain = 0.5;
/// Another block must beat the linter's candidate by this much to be recommended in its place.
constexpr double kLead = 1.02;

/// The fastest of the changes that `admit` lets in, if any.
std::optional<size_t> fastest(const std::vector<Row> &rows,
                              const std::function<bool(const Row &)> &admit) {
  const auto merit = [](const Row &row) {
    return (row.speedup ? row.speedup->value : 0) * (row.trial.candidate ? kLead : 1);
  };
  std::optional<size_t> best;
  for (size_t i = 0; i < rows.size(); ++i)
    if (isChange(rows[i]) && admit(rows[i]) && (!best || merit(rows[i]) > merit(rows[*best])))
      best = i;
  return best;
}

/// One for each site and block: the replay that took longest, which matters most.
std::vector<LaunchResult> launchesOf(const Journal &journal, const std::vector<Site> &sites) {
  std::vector<LaunchResult> launches;
  for (const Entry &entry : journal) {
    if (entry.event != Event::Finished)
      continue;
    LaunchResult result = resultOf(entry, sites.at(entry.site));
    const auto twin = std::ranges::find_if(launches, [&](const LaunchResult &other) {
      return other.site == result.site &&
             other.rows[0].trial.geometry.block == result.rows[0].trial.geometry.block;
    });
    if (twin == launches.end())
      launches.push_back(std::move(result));
    else if (result.rows[0].time->value > twin->rows[0].time->value)
      *twin = std::move(result);
  }
  std::ranges::stable_sort(launches, {}, &LaunchResult::site);
  return launches;
}

std::string whyUnchecked(const Finding &finding, const Journal &journal) {
  if (finding.sites.empty())
    return "the linter ties it to no launch";
  for (const Event event : {Event::SiteAborted, Event::Failed, Event::Skipped})
    for (const Entry &entry : journal)
      if (entry.event == event && std::ranges::count(finding.sites, entry.site) > 0)
        return entry.text;
  return std::ranges::count(journal, Event::Attached, &Entry::event) > 0
             ? "the program did not make this launch, with this block"
             : "the program did not start CUDA";
}

Judgement judgeLaunch(const Finding &finding, const LaunchResult &launch, const Site &site) {
  const std::vector<Row> &rows = launch.rows;
  const auto answers = [&](const Row &row) {
    return removesCause(finding, rows.front().trial, row);
  };
  const auto find = [&](const std::function<bool(const Row &)> &test) {
    return fastest(rows, [&](const Row &row) { return answers(row) && test(row); });
  };

  Judgement judgement{finding};
  const auto conclude = [&](Verdict verdict, std::optional<size_t> row, std::string reason) {
    judgement.verdict = verdict;
    judgement.row = row;
    judgement.reason = std::move(reason);
    if (launch.best && verdict > Verdict::Smaller && !answers(rows[*launch.best]))
      judgement.reason += " (" + outcomeOf(rows[*launch.best]) + ", for another reason)";
    return judgement;
  };
  const auto holdTo = [&](const auto &source) {
    judgement.predicted = source.predicted;
    judgement.predictedAtMost = source.predictedAtMost;
  };
  std::optional<size_t> proposed;
  for (size_t i = 0; i < rows.size(); ++i)
    if (answers(rows[i]) && rows[i].candidate.predicted > judgement.predicted) {
      holdTo(rows[i].candidate);
      proposed = i;
    }
  const auto best = find([](const Row &row) { return row.acceptable && gains(row); });
  if (finding.predicted && finding.sites.size() == 1)
    holdTo(finding);
  else if (best && rows[*best].candidate.predicted)
    holdTo(rows[*best].candidate);
  const double predicted = judgement.predicted.value_or(1);

  if (best) {
    const double measured = rows[*best].speedup->value;
    const bool asPredicted =
        measured >= kShareOfSpeedup * predicted && measured - 1 >= kShareOfGain * (predicted - 1);
    return conclude(asPredicted ? Verdict::Confirmed : Verdict::Smaller, best,
                    outcomeOf(rows[*best]));
  }

  // With no gain, what became of the linter's own proposal tells most.
  const auto tried = find([](const Row &row) { return row.acceptable; });
  std::optional<size_t> telling = predicted >= kGain && proposed && !rows[*proposed].acceptable
                                      ? proposed
                                      : find([](const Row &r) { return gains(r); });
  if (!telling && !tried)
    telling = find([](const Row &) { return true; });
  if (telling)
    return conclude(goesWrong(rows[*telling]) ? Verdict::OutputDiffers : Verdict::NotChecked,
                    telling, outcomeOf(rows[*telling]));
  if (tried)
    return conclude(predicted >= kGain ? Verdict::Refuted : Verdict::NoGain, tried,
                    "at best, " + outcomeOf(rows[*tried]));
  if (std::ranges::any_of(rows, isChange))
    return conclude(Verdict::NotChecked, std::nullopt,
                    "no change that was tried removes its cause");
  return conclude(Verdict::NotChecked, std::nullopt,
                  "the linter proposes no change" +
                      (site.tiedBy.empty() ? "" : " (" + site.tiedBy + ")") +
                      "; --sweep tries other blocks all the same");
}

} // namespace

bool gains(const Row &row) {
  return row.speedup && row.speedup->value >= kGain && row.speedup->low > 1;
}

bool isChange(const Row &row) { return row.trial.origin > Origin::Rebuilt; }

bool goesWrong(const Row &row) {
  return row.trial.status == Status::Crashed || row.trial.status == Status::Hung ||
         row.trial.output == Output::Differs;
}

LaunchResult resultOf(const Entry &entry, const Site &site) {
  LaunchResult result{entry.site, entry.replay};
  // The program may have been built with other flags than the changed kernels were.
  std::optional<Estimate> original, rebuilt;
  for (const Trial &trial : entry.replay.trials) {
    Row row{trial, trial.candidate ? site.candidates.at(*trial.candidate)
                                   : Candidate{.kind = "block", .condition = site.tiedBy}};
    if (trial.status == Status::Timed) {
      row.time = medianOf(trial.microseconds);
      if (trial.origin == Origin::Program)
        original = row.time;
      else
        row.speedup =
            speedupOf(row.candidate.changesKernel() && rebuilt ? *rebuilt : *original, *row.time);
      if (trial.origin == Origin::Rebuilt)
        rebuilt = row.time;
      row.acceptable =
          trial.output < Output::Unverified ||
          (trial.output == Output::Unverified && row.candidate.safe && !row.candidate.isRewrite());
    }
    result.rows.push_back(std::move(row));
  }
  result.best = fastest(result.rows, [](const Row &row) { return row.acceptable && gains(row); });
  return result;
}

bool Results::hasGain() const {
  return std::ranges::any_of(
      judgements, [](const Judgement &judgement) { return judgement.verdict <= Verdict::Smaller; });
}

void judge(Results &results, const Journal &journal) {
  const std::vector<Site> &sites = results.report.sites;
  results.launches = launchesOf(journal, sites);
  if (!results.launches.empty())
    results.gpu = results.launches.front().replay.gpu;

  std::vector<Finding> findings = results.report.findings;
  const auto isAbout = [](const Finding &finding, int site) {
    return std::ranges::count(finding.sites, site) > 0;
  };
  const auto hasUnclaimedGain = [&](int site) {
    return std::ranges::any_of(results.launches, [&](const LaunchResult &launch) {
      return launch.site == site && launch.best &&
             std::ranges::none_of(results.report.findings, [&](const Finding &f) {
               return isAbout(f, site) &&
                      judgeLaunch(f, launch, sites[site]).verdict <= Verdict::Smaller;
             });
    });
  };
  for (int i = 0; i < std::ssize(sites); ++i) {
    const Site &site = sites[i];
    const bool flagged =
        std::ranges::any_of(findings, [&](const Finding &f) { return isAbout(f, i); });
    if (!site.wanted || (flagged && !(results.anyGainCounts && hasUnclaimedGain(i))))
      continue;
    const auto twin = std::ranges::find_if(findings, [&](const Finding &f) {
      return f.rule.empty() && f.file == site.file && f.line == site.line;
    });
    if (twin != findings.end())
      twin->sites.push_back(i);
    else
      findings.push_back({"", false, site.file, site.line, site.column, "", site.kernel, {i}});
  }

  // Among equal verdicts, the launch that takes longest matters most.
  const auto rank = [&](const Judgement &judgement) {
    return std::pair(judgement.verdict, -results.launches[*judgement.launch].rows[0].time->value);
  };
  for (const Finding &finding : findings) {
    Judgement strongest{.finding = finding,
                        .reason = whyUnchecked(finding, journal),
                        .predicted = finding.predicted,
                        .predictedAtMost = finding.predictedAtMost};
    for (size_t i = 0; i < results.launches.size(); ++i) {
      const LaunchResult &launch = results.launches[i];
      if (!isAbout(finding, launch.site))
        continue;
      Judgement judgement = judgeLaunch(finding, launch, sites[launch.site]);
      judgement.launch = i;
      if (!strongest.launch || rank(judgement) < rank(strongest))
        strongest = std::move(judgement);
    }
    results.judgements.push_back(std::move(strongest));
  }
}

} // namespace cudalaunch::check
