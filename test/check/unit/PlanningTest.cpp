#include "runtime_check/core/Matching.h"
#include "runtime_check/core/Names.h"
#include "runtime_check/core/Trials.h"

#include <gmock/gmock.h>

namespace cudalaunch::check {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Names, CompilersAgreeOnLocalKernels) {
  EXPECT_EQ(likeness("an", "_ZN12_GLOBAL__N_12anEPf",
                     "_ZN42_GLOBAL__N__4f44e7fe_4_g_cu_1c3cb5df_102352anEPf"),
            3);
  EXPECT_EQ(likeness("st", "_ZL2stPf", "__nv_static_31__4f44e7fe_4_g_cu_1c3cb5df_10247__Z2stPf"),
            3);
  EXPECT_EQ(plainName("_ZN40_INTERNAL_4f44e7fe_4_g_cu_1c3cb5df_102351cE"), "c");
  EXPECT_EQ(plainName("f"), "f");
}

TEST(Names, OverloadsAndInstancesDiffer) {
  EXPECT_EQ(likeness("k", "_Z1kPf", "_Z1kPi"), 0);
  EXPECT_EQ(likeness("k", "_Z1kIfEvPT_", "_Z1kIdEvPT_"), 0);
  EXPECT_EQ(likeness("k", "_Z1kPf", "_Z2kkPf"), 0);
}

TEST(Names, FallBackWhereTheLinterCannotKnow) {
  EXPECT_GT(likeness("ns::k<float>", "", "_ZN2ns1kIfEEvPT_"), 0);
  EXPECT_GT(likeness("k", "_Z1kN2at5StandE", "_Z1kN2at4RealE"), 0);
  EXPECT_GT(likeness("k", "_Z1kIZ4mainE3$_0EvT_", "_Z1kIZ4mainEUliE_EvT_"), 0);
}

Site siteAt(int line, Extents block, Extents grid = {}) {
  return {.file = "src/a.cu", .line = line, .symbol = "_Z1ki", .grid = grid, .block = block};
}

std::vector<int> match(const std::vector<Site> &sites, const std::vector<SourceLine> &stack = {}) {
  return matchSites(
      sites, sitesOfKernel(sites, "_Z1ki"),
      {"_Z1ki", {{10, 1, 1}, {8, 1, 1}}, [](size_t, int) { return 80; }, [&] { return stack; }});
}

TEST(Matching, TheBlockMustAgreeButTheGridNeedNot) {
  EXPECT_THAT(match({siteAt(10, {16, 1, 1})}), IsEmpty());
  EXPECT_THAT(match({siteAt(10, {8, 1, 1}, {99, 1, 1})}), ElementsAre(0));
}

TEST(Matching, GridsAndArgumentsChooseAmongSites) {
  EXPECT_THAT(match({siteAt(10, {8}, {99}), siteAt(20, {8}, {10})}), ElementsAre(1));
  std::vector sites = {siteAt(10, {8}), siteAt(20, {8})};
  sites[0].parameters = {{"n", ParameterKind::Integer, 4, 80}};
  sites[1].parameters = {{"n", ParameterKind::Integer, 4, 70}};
  EXPECT_THAT(match(sites), ElementsAre(0));
}

TEST(Matching, TheCallStackDecidesTies) {
  const std::vector sites = {siteAt(10, {8}), siteAt(20, {8})};
  EXPECT_THAT(match(sites), ElementsAre(0, 1));
  EXPECT_THAT(match(sites, {{"/x/stub.c", 10}, {"/x/a.cu", 21}}), ElementsAre(1));
  EXPECT_THAT(match({siteAt(10, {8}), siteAt(20, {})}, {{"a.cu", 20}}), ElementsAre(1));
}

const Geometry kPlane = {{100, 5, 1}, {4, 64, 1}}, kLine = {{100, 1, 1}, {48, 1, 1}};

Geometry planned(Site site, const Geometry &original, const Candidate &candidate) {
  site.candidates = {candidate};
  return planTrials(site, original, {.sweep = true}).at(1).geometry;
}

TEST(Trials, TheGridCoversTheSameThreads) {
  EXPECT_EQ(planned({}, kPlane, {.kind = "block", .block = {128, 2, 1}}).grid, (Dim3{4, 160, 1}));
  EXPECT_EQ(planned({}, kPlane, {.kind = "swap-axes", .block = {32, 8, 1}}).grid,
            (Dim3{10, 50, 1}));
}

TEST(Trials, AStrideLoopKeepsItsGrid) {
  const Site site{.file = "", .gridFollowsBlock = {false, false, false}};
  EXPECT_EQ(planned(site, kLine, {.kind = "block", .block = {256, 1, 1}}).grid, kLine.grid);
  EXPECT_EQ(planned(site, kLine, {.kind = "grid", .grid = {528, 1, 1}}),
            (Geometry{{528, 1, 1}, kLine.block}));
}

TEST(Trials, TheLintersGridHoldsOnlyForTheSizesItSaw) {
  const Candidate candidate{.kind = "block", .grid = {37, 1, 1}, .block = {128, 1, 1}};
  EXPECT_EQ(planned(siteAt(1, {}, {100, 1, 1}), kLine, candidate).grid[0], 37);
  EXPECT_EQ(planned(siteAt(1, {}, {99, 1, 1}), kLine, candidate).grid[0], 38);
}

TEST(Trials, SharedMemoryOfEachThreadGrowsWithTheBlock) {
  const Site site{.file = "", .tiedBy = "a barrier"};
  const Candidate candidate{.kind = "block", .block = {128, 1, 1}};
  EXPECT_EQ(planned(site, {kLine.grid, kLine.block, 48 * 4}, candidate).sharedBytes, 128 * 4);
  EXPECT_EQ(planned(site, {kLine.grid, kLine.block, 1000}, candidate).sharedBytes, 1000);
}

TEST(Trials, ATiedBlockChangesOnlyWhenAskedFor) {
  const Site tied{.file = "", .tiedBy = "a barrier"};
  EXPECT_EQ(planTrials({}, kLine, {}).size(), 1 + 3);
  EXPECT_EQ(planTrials(tied, kLine, {}).size(), 1);
  Site proposed = tied;
  proposed.candidates = {{.kind = "block", .block = {128, 1, 1}},
                         {.kind = "grid", .grid = {9, 1, 1}}};
  EXPECT_EQ(planTrials(proposed, kLine, {}).size(), 1 + 1);
  EXPECT_EQ(planTrials(proposed, kLine, {.blocks = {{128, 1, 1}}}).size(), 1 + 1 + 1);
  EXPECT_EQ(planTrials(tied, kLine, {.sweep = true}).size(), 1 + 5 + 32);
  EXPECT_EQ(planTrials(tied, kPlane, {.sweep = true}).size(), 66);
}

TEST(Trials, ATiedBlockIsTriedWithTheSharedMemoryThatTheLinterNames) {
  Site site{.file = "", .tiedBy = "a barrier"};
  site.candidates = {{.kind = "block", .block = {128, 1, 1}, .addedSharedBytes = 320}};
  const std::vector<Trial> trials = planTrials(site, {kLine.grid, kLine.block, 200}, {});
  ASSERT_EQ(trials.size(), 2);
  EXPECT_EQ(trials.back().geometry.sharedBytes, 520);
}

TEST(Trials, AFullSweepTriesEachLegalShapeOnce) {
  const Settings every{.sweep = true, .sweepsEveryShape = true};
  EXPECT_EQ(planTrials({}, kLine, every).size(), 1024);
  // The sum of 1024 / y, rounded down, over y from 1 to 1024.
  EXPECT_EQ(planTrials({}, kPlane, every).size(), 7262);
}

TEST(Trials, AFailureIsNotRepeated) {
  std::vector<Trial> trials = planTrials({}, kLine, {.sweep = true});
  const auto withBlock = [&](int64_t x) {
    return *std::ranges::find(trials, x, [](const Trial &t) { return t.geometry.block[0]; });
  };
  Journal journal;
  for (const int x : {64, 256}) {
    Trial failure = withBlock(x);
    failure.status = Status::Crashed;
    journal.push_back({Event::TrialAborted, 0, "", {.symbol = "", .trials = {failure}}});
  }
  avoidFailures(trials, journal, 1);
  EXPECT_EQ(withBlock(64).status, Status::Pending);
  avoidFailures(trials, journal, 0);
  EXPECT_EQ(withBlock(64).status, Status::Crashed);
  EXPECT_EQ(withBlock(128).status, Status::Pending);
  EXPECT_EQ(withBlock(512).status, Status::NotRun);
}

TEST(Trials, ASiteIsReplayedAgainOnlyForSomethingNew) {
  const Journal done = {{Event::Finished, 0, "", {.symbol = "k", .trials = {{.geometry = kLine}}}}};
  EXPECT_FALSE(isNews(done, 0, {{399, 1, 1}, kLine.block}));
  EXPECT_TRUE(isNews(done, 0, {{400, 1, 1}, kLine.block}));
  EXPECT_TRUE(isNews(done, 0, kPlane));
  EXPECT_TRUE(isNews(done, 1, kLine));
  EXPECT_EQ(replaysOf(done, "k"), 1);
  EXPECT_TRUE(isNews(Journal(2, {Event::Failed}), 0, kLine));
  EXPECT_FALSE(isNews(Journal(3, {Event::Failed}), 0, kLine));
  EXPECT_FALSE(isNews({{Event::SiteAborted}}, 0, kLine));
}

} // namespace
} // namespace cudalaunch::check
