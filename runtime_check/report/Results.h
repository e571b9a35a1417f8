// What a check found: the input of every output format.
#pragma once

#include "runtime_check/core/Journal.h"
#include "runtime_check/core/Statistics.h"
#include "runtime_check/report/LintReport.h"

namespace cudalaunch::check {

struct Row {
  Trial trial;
  /// The linter's, or one that stands for a block that it did not propose.
  Candidate candidate;
  std::optional<Estimate> time = {}, speedup = {};
  /// Its output allows recommending it.
  bool acceptable = false;
};

struct LaunchResult {
  int site = 0;
  Replay replay;
  /// One for each trial, the original first.
  std::vector<Row> rows = {};
  /// The row to recommend: acceptable, and surely faster.
  std::optional<size_t> best = {};
};

enum class Verdict : uint8_t { Confirmed, Smaller, Refuted, OutputDiffers, NoGain, NotChecked };

struct Judgement {
  /// With no rule, it stands for a launch that was checked without being flagged.
  Finding finding;
  Verdict verdict = Verdict::NotChecked;
  std::string reason = {};
  std::optional<double> predicted = {};
  /// The launch and the row that the verdict rests on.
  std::optional<size_t> launch = {}, row = {};
};

struct Results {
  LintReport report;
  Settings settings;
  /// The user asked for the launches or blocks, so a gain that answers no finding has a verdict
  /// too.
  bool anyGainCounts = false;
  std::string gpu = {};
  std::vector<LaunchResult> launches = {};
  std::vector<Judgement> judgements = {};
  int programRuns = 0;
  /// How the user's program ended, if it failed.
  std::string programFailure = {};

  const Row *rowOf(const Judgement &judgement) const {
    return judgement.row ? &launches[*judgement.launch].rows[*judgement.row] : nullptr;
  }
  bool hasGain() const;
};

/// Fills in `launches` and `judgements`.
void judge(Results &results, const Journal &journal);

} // namespace cudalaunch::check
