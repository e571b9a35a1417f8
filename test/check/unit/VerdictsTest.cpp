#include "runtime_check/report/Formats.h"
#include "runtime_check/report/Words.h"

#include <gmock/gmock.h>

namespace cudalaunch::check {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// One flagged launch that took 100 us, with one candidate.
class Verdicts : public testing::Test {
protected:
  static Trial timed(Origin origin, int64_t threads, double time, Output output = Output::Same,
                     int candidate = 0) {
    return {.origin = origin,
            .candidate = origin == Origin::Linter ? std::optional(candidate) : std::nullopt,
            .geometry = {{4096 / threads, 1, 1}, {threads, 1, 1}},
            .status = Status::Timed,
            .output = output,
            .microseconds = {time * 0.99, time, time * 1.01}};
  }

  Verdict verdictOn(std::vector<Trial> trials, Journal journal = {}) {
    trials.insert(trials.begin(), timed(Origin::Program, 8, 100));
    if (journal.empty())
      journal = {{Event::Finished, 0, "", {.symbol = "k", .trials = trials}}};
    results.judgements.clear();
    judge(results, journal);
    return results.judgements.at(0).verdict;
  }

  Results results{
      .report = {.directory = ".",
                 .findings = {{.rule = "small-block", .file = "a.cu", .line = 7, .sites = {0}}},
                 .sites = {{.file = "a.cu",
                            .line = 7,
                            .kernel = "k",
                            .candidates = {{.kind = "block", .predicted = 2}},
                            .wanted = true}}},
      .settings = {}};
  Candidate &candidate = results.report.sites[0].candidates[0];
};

TEST_F(Verdicts, FollowTheMeasuredSpeedup) {
  EXPECT_EQ(verdictOn({timed(Origin::Linter, 256, 60)}), Verdict::Confirmed);
  EXPECT_EQ(verdictOn({timed(Origin::Linter, 256, 70)}), Verdict::Smaller);
  EXPECT_TRUE(results.hasGain());
  EXPECT_EQ(verdictOn({timed(Origin::Linter, 256, 97)}), Verdict::Refuted);
  EXPECT_FALSE(results.hasGain());
  candidate.predicted.reset();
  EXPECT_EQ(verdictOn({timed(Origin::Linter, 256, 97)}), Verdict::NoGain);
}

TEST_F(Verdicts, AChangeIsHeldToItsOwnPredictionUnlessTheFindingHasOne) {
  results.report.sites[0].candidates.push_back({.kind = "swap-axes", .predicted = 9});
  EXPECT_EQ(verdictOn({timed(Origin::Linter, 256, 50), timed(Origin::Linter, 8, 90, {}, 1)}),
            Verdict::Confirmed);
  results.report.findings[0].predicted = 9;
  EXPECT_EQ(verdictOn({timed(Origin::Linter, 256, 50)}), Verdict::Smaller);
}

TEST_F(Verdicts, RestOnTheLongestOfSeveralLaunches) {
  Journal journal;
  for (const int time : {100, 400, 200})
    journal.push_back(
        {Event::Finished,
         0,
         "",
         {.symbol = "k",
          .trials = {timed(Origin::Program, time, time), timed(Origin::Linter, 256, 50)}}});
  verdictOn({}, journal);
  EXPECT_EQ(results.judgements[0].reason, "block 256 is 8.00x faster");
}

TEST_F(Verdicts, NoiseIsNoGain) {
  Trial noisy = timed(Origin::Linter, 256, 50);
  noisy.microseconds.back() = 120;
  EXPECT_EQ(verdictOn({noisy}), Verdict::Refuted);
}

TEST_F(Verdicts, AnotherOutputIsNeverRecommended) {
  const Trial wrong = timed(Origin::Linter, 256, 10, Output::Differs);
  EXPECT_EQ(verdictOn({wrong, timed(Origin::Sweep, 64, 100)}), Verdict::OutputDiffers);
  EXPECT_FALSE(results.launches[0].best);
  EXPECT_EQ(verdictOn({wrong, timed(Origin::Sweep, 64, 50)}), Verdict::Confirmed);
  EXPECT_EQ(results.launches[0].best, 2);
}

TEST_F(Verdicts, AnUnverifiedOutputNeedsTheLintersProof) {
  const Trial unverified = timed(Origin::Linter, 256, 50, Output::Unverified);
  EXPECT_EQ(verdictOn({unverified}), Verdict::NotChecked);
  candidate.safe = true;
  EXPECT_EQ(verdictOn({unverified}), Verdict::Confirmed);
}

TEST_F(Verdicts, AProposalThatDidNotRunIsNotRefuted) {
  Trial trial = timed(Origin::Linter, 256, 50);
  trial.status = Status::NotRun;
  EXPECT_EQ(verdictOn({trial, timed(Origin::Common, 64, 100)}), Verdict::NotChecked);
  trial.status = Status::Crashed;
  EXPECT_EQ(verdictOn({trial}), Verdict::OutputDiffers);
}

TEST_F(Verdicts, AChangedKernelIsNotCreditedWithTheCompilersFlags) {
  candidate.kind = "swap-axes";
  EXPECT_EQ(verdictOn({timed(Origin::Rebuilt, 8, 50), timed(Origin::Linter, 8, 50)}),
            Verdict::Refuted);
}

TEST_F(Verdicts, PaddingAnswersOnlyABankConflict) {
  candidate.kind = "pad-tile";
  const std::vector trials = {timed(Origin::Linter, 8, 50), timed(Origin::Common, 64, 100)};
  EXPECT_EQ(verdictOn(trials), Verdict::NoGain);
  results.report.findings[0].rule = "bank-conflict";
  EXPECT_EQ(verdictOn(trials), Verdict::Confirmed);
}

TEST_F(Verdicts, ASkippedLaunchKeepsItsReason) {
  EXPECT_EQ(verdictOn({}, {{Event::Skipped, 0, "a graph"}}), Verdict::NotChecked);
  EXPECT_EQ(results.judgements[0].reason, "a graph");
  verdictOn({}, {{Event::Attached}});
  EXPECT_THAT(results.judgements[0].reason, HasSubstr("did not make this launch"));
}

TEST_F(Verdicts, ASweepShowsAHeatMap) {
  results.settings.sweep = true;
  verdictOn({timed(Origin::Linter, 256, 50), timed(Origin::Sweep, 64, 200),
             timed(Origin::Sweep, 512, 10, Output::Differs)});
  EXPECT_THAT(toText(results, false),
              AllOf(HasSubstr("    y\\x      8     64    256    512\n"
                              "      1 [1.00]   0.50  *2.00   diff\n"),
                    HasSubstr("a.cu:7:0: confirmed: block 256 is 2.00x faster; 2.00x was "
                              "predicted [small-block]\n")));
  EXPECT_THAT(toText(results, true), HasSubstr("\x1b[30;48;2;90;165;240m  *2.00"));
  EXPECT_THAT(toHtml(results), AllOf(HasSubstr("<svg"), HasSubstr("rgb(90,165,240)'>*2.00")));
}

TEST_F(Verdicts, TheMapOfAFullSweepAddsOnlyTheBestShape) {
  results.settings.sweep = true;
  verdictOn({timed(Origin::Sweep, 64, 50), timed(Origin::FullSweep, 65, 80),
             timed(Origin::FullSweep, 90, 25)});
  EXPECT_THAT(toText(results, false), HasSubstr("    y\\x      8     64     90\n"
                                                "      1 [1.00]   2.00  *4.00\n"));
  EXPECT_EQ(results.launches.at(0).rows.size(), 4);
}

TEST_F(Verdicts, UsersTextStaysText) {
  const std::string name = "<script>\x1b[2J\"\xff";
  results.report.sites[0].kernel = results.report.sites[0].file = name;
  results.report.findings[0].file = results.report.findings[0].message = name;
  verdictOn({timed(Origin::Linter, 256, 50)});
  EXPECT_THAT(toHtml(results), AllOf(Not(HasSubstr("<script")), HasSubstr("&#60;script&#62;")));
  EXPECT_THAT(toText(results, false), AllOf(Not(HasSubstr("\x1b")), HasSubstr("<U+001B>")));
  EXPECT_THAT(toJson(results), HasSubstr("<script>\\u001b[2J\\\"\xef\xbf\xbd"));
}

} // namespace
} // namespace cudalaunch::check
