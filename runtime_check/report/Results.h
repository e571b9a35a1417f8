// What a check found: the input of every output format.
#pragma once

#include "runtime_check/core/Journal.h"
#include "runtime_check/core/Statistics.h"
#include "runtime_check/report/LintReport.h"

namespace cudalaunch::check {

/// The least speedup that counts as a gain.
inline constexpr double kGain = 1.05;

struct Row {
  Trial trial;
  /// The linter's, or one that stands for a block that it did not propose.
  Candidate candidate;
  std::optional<Estimate> time = {}, speedup = {};
  /// Its output allows recommending it.
  bool acceptable = false;
  /// Its edits as a unified diff, if a format shows them.
  std::string diff = {};
};

/// False for the original, as the program has it or compiled again.
bool isChange(const Row &row);
bool gains(const Row &row);
/// It crashed, hung, or left other values.
bool goesWrong(const Row &row);

struct LaunchResult {
  int site = 0;
  Replay replay;
  /// One for each trial, the original first.
  std::vector<Row> rows = {};
  /// The row to recommend: acceptable, and surely faster.
  std::optional<size_t> best = {};
};

/// Of an entry that holds trials.
LaunchResult resultOf(const Entry &entry, const Site &site);

/// A change as one replay found it.
struct TriedChange {
  int site = 0;
  Row row;
};

struct LeftOut {
  TriedChange change;
  std::string reason;
};

struct Patch {
  std::string file = {};
  std::vector<TriedChange> changes = {};
  /// The gains that a user would look for in it.
  std::vector<LeftOut> leftOut = {};
  std::string diff = {};
  /// Why the chosen changes could not be written.
  std::string failure = {};
};

enum class Verdict : uint8_t { Confirmed, Smaller, Refuted, OutputDiffers, NoGain, NotChecked };

struct Judgement {
  /// With no rule, it stands for a launch that was checked without being flagged.
  Finding finding;
  Verdict verdict = Verdict::NotChecked;
  std::string reason = {};
  std::optional<double> predicted = {}, predictedAtMost = {};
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
  std::optional<Patch> patch = {};

  const Row *rowOf(const Judgement &judgement) const {
    return judgement.row ? &launches[*judgement.launch].rows[*judgement.row] : nullptr;
  }
  bool hasGain() const;
};

/// Fills in `launches` and `judgements`.
void judge(Results &results, const Journal &journal);

} // namespace cudalaunch::check
