// A rewrite's way from the linter's report to the trials, the verdict and each format.
#include "runtime_check/core/Serialize.h"
#include "runtime_check/core/Trials.h"
#include "runtime_check/report/Formats.h"
#include "runtime_check/report/Patch.h"
#include "runtime_check/report/Remedies.h"
#include "test/check/unit/Fixtures.h"

#include <nlohmann/json.hpp>

namespace cudalaunch::check {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char *kReport = R"({"version": 1, "files": [],
  "findings": [{"rule": "serial-loop", "severity": "warning", "file": "a.cu", "line": 3,
                "launches": [0], "transform": "warp-per-row"}],
  "launches": [{"file": "a.cu", "line": 9, "kernel": "k", "grid": [5, 1, 1],
    "tied_by": {"message": "a barrier"},
    "parameters": [{"kind": "pointer", "element_kind": "struct", "element_type": "float4"},
                   {"kind": "pointer", "element_kind": "struct", "element_type": "float[64]"},
                   {"kind": "pointer", "element_kind": "struct", "element_type": "floats"}],
    "candidates": [{"kind": "rewrite", "transform": "warp-per-row",
      "description": "a warp for each row", "block": [256, 1, 1], "grid": [160, 1, 1],
      "grid_factor": 32, "reorders_floats": true, "predicted_speedup": null,
      "speedup_range": [3, 9], "safe": false, "condition": "no aliasing",
      "edits": [{"file": "a.cu", "line": 9, "offset": 80, "length": 1, "text": "b"},
                {"file": "a.cu", "line": 3, "offset": 20, "length": 0, "text": "a\n"},
                {"file": "a.cu", "line": 9, "offset": 80, "length": 1, "text": "b"}]}]}]})";

class Rewrites : public testing::Test {
protected:
  void read() {
    results = {.report = parseLintReport(report.dump(), "it"), .settings = {}};
    selectFindings(results.report, false, false);
  }

  /// As the library inside the program plans them.
  std::vector<Trial> trials(const Geometry &running = {{17, 3, 2}, {128, 1, 1}, 512}) {
    read();
    return planTrials(deserialize<Site>(serialize(results.report.sites[0])), running, {});
  }

  Verdict verdictOn(double speedup, Output output = Output::WithinTolerance) {
    std::vector<Trial> both = trials();
    for (Trial &trial : both) {
      trial.status = Status::Timed;
      trial.microseconds.assign(3, trial.candidate ? 100 / speedup : 100);
    }
    both.at(1).output = output;
    both[1].detail = "8 bytes of 'y', relative error 2e-06";
    both[1].tolerance = 1e-4;
    journal = {{Event::Finished, 0, "", {.symbol = "k", .trials = both}}};
    journal[0] = deserialize<Entry>(serialize(journal[0]));
    judge(results, journal);
    return results.judgements.at(0).verdict;
  }

  Json report = Json::parse(kReport);
  Json &candidate = report["launches"][0]["candidates"][0];
  Results results;
  Journal journal;
};

TEST_F(Rewrites, AreRead) {
  read();
  const Site &site = results.report.sites[0];
  EXPECT_TRUE(site.wanted);
  EXPECT_TRUE(deserialize<Site>(serialize(site)).candidates[0].reordersFloats);
  EXPECT_EQ(results.report.findings[0].transform, "warp-per-row");
  EXPECT_THAT(site.candidates[0].edits, testing::ElementsAre(testing::Field(&Edit::offset, 20),
                                                             testing::Field(&Edit::offset, 80)));
  EXPECT_EQ(site.parameters[0].element, Element::Float);
  EXPECT_EQ(site.parameters[1].element, Element::Float);
  EXPECT_EQ(site.parameters[2].element, Element::Unknown);
}

TEST_F(Rewrites, AnOlderReportHasNone) {
  report["findings"][0].erase("transform");
  candidate = {{"kind", "pad-tile"}};
  EXPECT_EQ(verdictOn(2, Output::Same), Verdict::NotChecked);
  const Candidate &old = results.report.sites[0].candidates[0];
  EXPECT_FALSE(old.reordersFloats || old.gridFactor || old.predicted || old.isRewrite());
}

TEST_F(Rewrites, ABadFieldIsNamed) {
  candidate["grid_factor"] = 0;
  EXPECT_THAT([&] { read(); }, failsWith("a grid_factor is 0"));
  candidate["grid_factor"] = "many";
  EXPECT_THAT([&] { read(); }, failsWith("is not a report that can be used"));
}

TEST_F(Rewrites, TheGridFollowsTheRunningLaunch) {
  EXPECT_EQ(trials().at(1).geometry, (Geometry{{17 * 32, 3, 2}, {256, 1, 1}, 512}));
  candidate["grid_factor"] = nullptr;
  EXPECT_EQ(trials().at(1).geometry.grid, (Dim3{160, 3, 2}));
  candidate["grid"][0] = nullptr;
  EXPECT_EQ(trials().at(1).geometry.grid, (Dim3{17, 3, 2}));
  candidate["kind"] = "single-precision";
  EXPECT_EQ(trials().at(1).geometry, trials().at(0).geometry);
}

TEST_F(Rewrites, EachVariantIsTriedAndAnIllegalGridIsRefused) {
  Json fewer = candidate;
  fewer["grid_factor"] = 8;
  report["launches"][0]["candidates"].push_back(fewer);
  const std::vector<Trial> planned = trials({{1 << 26, 1, 1}, {256, 1, 1}});
  EXPECT_EQ(planned.at(1).status, Status::Refused);
  EXPECT_THAT(planned[1].detail, HasSubstr("2147483648 blocks along x"));
  EXPECT_EQ(planned.at(2).status, Status::Pending);
}

TEST_F(Rewrites, AreHeldToTheLowEndOfTheirRange) {
  EXPECT_EQ(verdictOn(2.5), Verdict::Confirmed);
  EXPECT_EQ(verdictOn(2), Verdict::Smaller);
  EXPECT_EQ(verdictOn(1), Verdict::Refuted);
  report["findings"][0]["speedup_range"] = {5, 6};
  EXPECT_EQ(verdictOn(2.5), Verdict::Smaller);
  EXPECT_THAT(toText(results, false), HasSubstr("; 5.00-6.00x was predicted [serial-loop]"));
}

TEST_F(Rewrites, AreNeverRecommendedOnAnUnverifiedOutput) {
  candidate["safe"] = true;
  EXPECT_EQ(verdictOn(8, Output::Unverified), Verdict::NotChecked);
  EXPECT_FALSE(results.launches[0].best);
  EXPECT_THAT(toText(results, false), HasSubstr("(block 256) cannot be verified: "));
  EXPECT_EQ(verdictOn(8, Output::Differs), Verdict::OutputDiffers);
}

TEST(Remedies, EachTransformAnswersItsRules) {
  const auto rulesAnswered = [](const Candidate &rewrite) {
    std::vector<std::string> rules = {
        "small-block",        "narrow-block",      "column-major-access",
        "strided-access",     "small-grid",        "serial-loop",
        "global-accumulator", "atomic-contention", "double-precision-math"};
    std::erase_if(rules, [&](const std::string &rule) {
      return !removesCause({rule}, {}, {{.geometry = {{9, 1, 1}, {256, 1, 1}}}, rewrite});
    });
    return join(rules, " ");
  };
  EXPECT_EQ(rulesAnswered({"rewrite", "warp-per-row"}),
            "column-major-access strided-access small-grid serial-loop global-accumulator");
  EXPECT_EQ(rulesAnswered({"rewrite", "split-loop"}), "small-grid serial-loop global-accumulator");
  EXPECT_EQ(rulesAnswered({"rewrite", "parallelize-loop"}), "small-grid serial-loop");
  EXPECT_EQ(rulesAnswered({"rewrite", "interleave"}), "column-major-access strided-access");
  EXPECT_EQ(rulesAnswered({"rewrite", "reorder-index"}), "column-major-access strided-access");
  EXPECT_EQ(rulesAnswered({"rewrite", "reduce-atomics"}), "atomic-contention");
  EXPECT_EQ(rulesAnswered({"rewrite", "keep-in-register"}), "global-accumulator");
  EXPECT_EQ(rulesAnswered({"single-precision"}), "double-precision-math");
  EXPECT_EQ(rulesAnswered({"rewrite"}), "");
  EXPECT_TRUE(removesCause({.rule = "small-block", .transform = "parallelize-loop"}, {},
                           {{}, {"rewrite", "parallelize-loop"}}));
}

TEST_F(Rewrites, TextShowsTheRangeTheErrorAndThePatch) {
  verdictOn(8);
  results.patch = choosePatch(results.report.sites, journal, [](const auto &) { return ""; });
  results.patch->file = "fast.patch";
  EXPECT_THAT(toText(results, false),
              AllOf(HasSubstr("3.00-9.00x          0         0%  within tolerance\n"),
                    HasSubstr("relative error 2e-06 (0.0001 is allowed)\n"),
                    HasSubstr("fast.patch holds 1 change for git apply.\n"
                              "  a.cu:9: k: a warp for each row (block 256) is 8.00x faster\n")));
}

TEST_F(Rewrites, JsonNamesThemAsTheLinterDoes) {
  verdictOn(8);
  EXPECT_EQ(Json::parse(toJson(results))["patch"], nullptr);
  results.patch = choosePatch(results.report.sites, journal, [](const auto &) { return "far"; });
  Json json = Json::parse(toJson(results));
  Json &change = json["launches"][0]["candidates"][0];
  for (const char *key : {"kind", "transform", "description", "reorders_floats", "speedup_range"})
    EXPECT_EQ(change[key], candidate[key]) << key;
  EXPECT_EQ(change["predicted_speedup"], 3);
  EXPECT_EQ(change["tolerance"], 1e-4);
  EXPECT_EQ(json["findings"][0]["speedup_range"], candidate["speedup_range"]);
  EXPECT_EQ(json["patch"]["changes"], Json::array());
  EXPECT_EQ(json["patch"]["left_out"][0]["reason"], "far");
}

TEST_F(Rewrites, ThePageShowsEachDiffBesideItsGainAsText) {
  candidate["description"] = candidate["condition"] = "<script>";
  verdictOn(8);
  results.patch = choosePatch(results.report.sites, journal, [](const auto &) { return ""; });
  results.patch->file = "<script>";
  results.launches[0].rows[1].diff = "--- a/a.cu\n@@ -1 +1 @@\n-\ta < b\r\n+</pre><script>\r\n";
  EXPECT_THAT(toHtml(results),
              AllOf(Not(HasSubstr("<script")), HasSubstr("<div class='change'><div><b>8.00x</b>"),
                    HasSubstr("<del>-    a &#60; b</del>\n<ins>+&#60;/pre&#62;"),
                    HasSubstr("predicted 3.00-9.00x")));
}

} // namespace
} // namespace cudalaunch::check
