#include "runtime_check/core/Comparison.h"
#include "runtime_check/core/Statistics.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

namespace cudalaunch::check {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::SizeIs;

Estimate medianOfFirst(int count) {
  std::vector<double> samples(count);
  std::iota(samples.rbegin(), samples.rend(), 1);
  return medianOf(samples);
}

TEST(Statistics, TheIntervalIsThatOfTheSignTest) {
  EXPECT_THAT(medianOfFirst(1), FieldsAre(1, 1, 1));
  EXPECT_THAT(medianOfFirst(6), FieldsAre(3.5, 1, 6));
  EXPECT_THAT(medianOfFirst(9), FieldsAre(5, 2, 8));
  EXPECT_THAT(medianOfFirst(100), FieldsAre(50.5, 40, 61));
}

TEST(Statistics, TheIntervalHoldsTheMedianOfASkewedLaw) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  std::exponential_distribution<double> law;
  int held = 0;
  for (int repeat = 0; repeat < 2000; ++repeat) {
    std::vector<double> samples(15);
    std::ranges::generate(samples, [&] { return law(random); });
    const Estimate median = medianOf(samples);
    held += median.low <= std::log(2) && std::log(2) <= median.high;
  }
  EXPECT_GE(held, 1900);
}

TEST(Statistics, ASpeedupSpansBothIntervals) {
  EXPECT_THAT(speedupOf({40, 30, 60}, {20, 10, 30}), FieldsAre(2, 1, 6));
}

TEST(Sampling, RotatesAndStopsWhenTight) {
  std::vector<size_t> order;
  const auto samples = sampleInterleaved(
      3, [&](size_t i) { return double(100 + order.emplace_back(i)); }, [] { return false; });
  EXPECT_THAT(samples, testing::Each(SizeIs(9)));
  order.resize(6);
  EXPECT_THAT(order, ElementsAre(0, 1, 2, 1, 2, 0));
}

TEST(Sampling, TheBaselineAccompaniesANoisySubject) {
  int calls = 0;
  const auto measure = [&](size_t i) { return i == 2 ? 100.0 + ++calls % 2 * 50 : 100.0; };
  EXPECT_THAT(sampleInterleaved(3, measure, [&] { return calls == 40; }),
              ElementsAre(SizeIs(40), SizeIs(9), SizeIs(40)));
}

TEST(Sampling, ASpentBudgetLeavesThreeRoundsForWhatMayWin) {
  const auto measure = [](size_t i) { return i == 2 ? 900.0 : 100.0; };
  EXPECT_THAT(sampleInterleaved(3, measure, [] { return true; }),
              ElementsAre(SizeIs(3), SizeIs(3), SizeIs(1)));
}

Trial judged(const std::vector<Difference> &own, const std::vector<Difference> &seen) {
  Trial trial;
  judgeOutput(trial, seen, allowances(own, 1e-4), {"'a'", "'b'"});
  return trial;
}

TEST(Comparison, OneBitCountsWhereTheOriginalRepeatsItself) {
  EXPECT_EQ(judged({{}, {}}, {{}, {}}).output, Output::Same);
  EXPECT_EQ(judged({{}, {}}, {{}, {1, 0}}).output, Output::Differs);
  const Trial trial = judged({{9, 1e-6}, {}}, {{9, 1e-6}, {1, 1e-7}});
  EXPECT_EQ(trial.output, Output::Differs);
  EXPECT_EQ(trial.detail, "1 bytes of 'b', relative error 1e-07");
}

TEST(Comparison, TheToleranceGrowsWithTheOriginalsSpread) {
  EXPECT_EQ(judged({{9, 1e-7}}, {{9, 9e-5}}).output, Output::WithinTolerance);
  EXPECT_EQ(judged({{9, 1e-7}}, {{9, 2e-4}}).output, Output::Differs);
  EXPECT_EQ(judged({{9, 1e-4}}, {{9, 2e-4}}).output, Output::WithinTolerance);
  EXPECT_EQ(judged({{9, 1e-4}}, {{9, HUGE_VAL}}).output, Output::Differs);
}

TEST(Comparison, AnOriginalWithNoOneResultProvesNothing) {
  EXPECT_EQ(judged({{9, 0.5}}, {{9, 0.5}}).output, Output::Unverified);
  EXPECT_EQ(judged({{9, HUGE_VAL}, {}}, {{9, HUGE_VAL}, {4, 1}}).output, Output::Differs);
}

} // namespace
} // namespace cudalaunch::check
