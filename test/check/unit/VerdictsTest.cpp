#include "runtime_check/core/Support.h"
#include "runtime_check/report/Formats.h"
#include "runtime_check/report/Remedies.h"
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
  results.report.sites[0].candidates.push_back({.kind = "block", .predicted = 9});
  EXPECT_EQ(verdictOn({timed(Origin::Linter, 256, 50), timed(Origin::Linter, 64, 90, {}, 1)}),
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
          .trials = {timed(Origin::Program, time / 20, time), timed(Origin::Linter, 256, 50)}}});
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
  results.report.findings[0].rule = "column-major-access";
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

TEST_F(Verdicts, AGainForAnotherReasonConfirmsNothing) {
  results.report.findings[0].rule = "strided-access";
  const std::vector trials = {timed(Origin::Common, 128, 90)};
  EXPECT_EQ(verdictOn(trials), Verdict::NotChecked);
  EXPECT_EQ(results.judgements[0].reason, "no change that was tried removes its cause (block 128 "
                                          "is 1.11x faster, for another reason)");
  EXPECT_FALSE(results.hasGain());
  EXPECT_EQ(results.launches[0].best, 1);

  results.anyGainCounts = true;
  EXPECT_EQ(verdictOn(trials), Verdict::NotChecked);
  EXPECT_EQ(results.judgements.at(1).finding.rule, "");
  EXPECT_TRUE(results.hasGain());
}

TEST(Remedies, EachRuleHasItsOwn) {
  const auto rulesAnswered = [](const Geometry &before, const Geometry &after,
                                const Candidate &candidate, double occupancy = 0.5) {
    Row change{{.geometry = after, .occupancy = occupancy}, candidate, Estimate()};
    if (candidate.predicted)
      change.trial.candidate = 0;
    std::vector<std::string> rules = {"small-block",         "partial-warp",   "narrow-block",
                                      "column-major-access", "strided-access", "bank-conflict",
                                      "low-occupancy",       "small-grid",     "register-spill"};
    std::erase_if(rules, [&](const std::string &rule) {
      return !removesCause({rule}, {.geometry = before, .occupancy = 0.5}, change);
    });
    return join(rules, " ");
  };
  const Geometry line{{90, 1, 1}, {100, 1, 1}}, plane{{8, 8, 1}, {32, 8, 1}};
  const Geometry turned{{256, 1, 1}, {1, 100, 1}};
  const Candidate block{.kind = "block"}, proposed{.kind = "block", .predicted = 2};
  EXPECT_EQ(rulesAnswered(line, {{36, 1, 1}, {256, 1, 1}}, proposed), "small-block partial-warp");
  EXPECT_EQ(rulesAnswered(line, {{180, 1, 1}, {50, 1, 1}}, block, 1), "low-occupancy small-grid");
  EXPECT_EQ(rulesAnswered(line, {{900, 1, 1}, line.block}, {.kind = "grid"}), "small-grid");
  EXPECT_EQ(rulesAnswered(turned, {{8, 8, 1}, {33, 3, 1}}, block), "narrow-block");
  EXPECT_EQ(rulesAnswered(plane, turned, block), "column-major-access small-grid");
  EXPECT_EQ(rulesAnswered(plane, turned, proposed),
            "column-major-access strided-access bank-conflict small-grid");
  EXPECT_EQ(rulesAnswered(plane, plane, {.kind = "swap-axes"}),
            "narrow-block column-major-access strided-access bank-conflict");
  EXPECT_EQ(rulesAnswered(plane, plane, {.kind = "pad-tile"}), "bank-conflict");
}

TEST_F(Verdicts, SkippedLaunchesAreSummedUp) {
  Journal journal = {{Event::Failed, 0, "it prints"}};
  for (int i = 1; i <= 5; ++i) {
    results.report.sites.push_back({.file = "b.cu", .line = i, .wanted = true});
    journal.push_back({Event::Skipped, i, "a graph"});
  }
  verdictOn({}, journal);
  EXPECT_EQ(toText(results, false),
            "5 not checked: a graph; at b.cu:1, b.cu:2, b.cu:3 and 2 more\n"
            "a.cu:7:0: not checked: it prints [small-block]\n6 not checked.\n");
  EXPECT_EQ(results.judgements.size(), 6);
  EXPECT_EQ(skipsIn(journal), "skipped launches at 6 sites, most often because: a graph");
  EXPECT_EQ(skipsIn({}), "");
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
