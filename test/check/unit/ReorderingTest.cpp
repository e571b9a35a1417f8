#include "runtime_check/core/Reordering.h"
#include "runtime_check/core/ValueError.h"

#include <gmock/gmock.h>

#include <bit>

namespace cudalaunch::check {
namespace {

/// A launch that reads so many floats, and writes `outputs` values of `bytes` each.
std::vector<Effect> summing(int64_t inputs, int64_t outputs, Element element = Element::Float,
                            int64_t bytes = 4) {
  return {{element, outputs * bytes, {outputs * bytes, 1}}, {Element::Float, inputs * 4}};
}

Trial judged(const std::vector<Effect> &effects, double error, double tolerance = 1e-4) {
  Trial trial;
  judgeReorderedOutput(trial, {{4, error}, {}}, effects,
                       reorderingAllowances(effects, 1, tolerance), {"'out'", "'in'"});
  return trial;
}

TEST(Reordering, AllowsTheErrorOfASerialSumOfLikeTerms) {
  for (const float term : {0.1F, 0.3F, 0.7F, 1e-3F, 1.1F, 123.456F})
    for (const int count : {100, 4090, 70'000, 500'000}) {
      float serial = 0;
      for (int i = 0; i < count; ++i)
        serial += term;
      const double error = std::abs(serial - double(term) * count) / serial;
      EXPECT_EQ(judged(summing(count, 1), error).output, Output::WithinTolerance)
          << count << " times " << term;
    }
}

TEST(Reordering, AllowsTheErrorOfMillionsOfVariedTerms) {
  constexpr int kCount = 8'000'000;
  float serial = 0;
  double exact = 0;
  for (uint32_t i = 0, seed = 1; i < kCount; ++i) {
    seed = seed * 1664525 + 1013904223;
    const float value = float(seed >> 8) * 0x1p-24F, term = value * value;
    serial += term;
    exact += term;
  }
  const double error = std::abs(serial - exact) / serial;
  EXPECT_GT(error, 1e-4);
  EXPECT_EQ(judged(summing(kCount, 1), error).output, Output::WithinTolerance);
}

TEST(Reordering, CatchesALostTermOfARowAndALostLaneOfAnySum) {
  const Trial trial = judged(summing(4100 * 4090, 4100), 1.0 / 4090);
  EXPECT_EQ(trial.output, Output::Differs);
  EXPECT_NEAR(*trial.tolerance, 1.2e-4, 1e-5);
  EXPECT_EQ(judged(summing(1 << 30, 1), 1.0 / 32).output, Output::Differs);
}

TEST(Reordering, EachThreadMayGiveATerm) {
  EXPECT_EQ(reorderingAllowances(summing(1, 1), 1, 1e-4)[0], 1e-4);
  EXPECT_EQ(reorderingAllowances(summing(1, 1), 1e6, 1e-4)[0], kMostRounding);
}

TEST(Reordering, TheToleranceRaisesItButNotForIntegers) {
  EXPECT_EQ(judged(summing(9, 9), 0.02).output, Output::Differs);
  EXPECT_EQ(judged(summing(9, 9), 0.02, 0.05).output, Output::WithinTolerance);
  EXPECT_EQ(judged(summing(9, 9), HUGE_VAL, 1).output, Output::Differs);
  EXPECT_EQ(judged(summing(9, 9, Element::Integer), 1e-9, 1).output, Output::Differs);
}

TEST(Reordering, ANarrowTypeMayRoundToItsNextValue) {
  EXPECT_EQ(judged(summing(9, 9, Element::Half, 2), 0x1p-10).output, Output::WithinTolerance);
  EXPECT_EQ(judged(summing(9, 9, Element::Half, 2), 0x1p-7).output, Output::Differs);
  EXPECT_EQ(judged(summing(9, 9, Element::BFloat16, 2), 0x1p-7).output, Output::WithinTolerance);
}

TEST(Reordering, ABufferOfNoKnownTypeProvesNothingUnlessTheOriginalRoundsThere) {
  std::vector<Effect> effects = summing(9, 9, Element::Unknown);
  EXPECT_EQ(judged(effects, 1e-7).output, Output::Unverified);
  EXPECT_EQ(judged(effects, 0.5).output, Output::Differs);
  effects[0].ownAllowance = 1e-4;
  EXPECT_EQ(judged(effects, 1e-7).output, Output::WithinTolerance);
  effects[0].ownAllowance = HUGE_VAL;
  EXPECT_EQ(judged(effects, 1e-7).output, Output::Unverified);
}

TEST(Reordering, DoingNothingIsNotWithinTolerance) {
  std::vector<Effect> effects = summing(9, 9);
  effects[0].change.error = 1e-5;
  EXPECT_EQ(judged(effects, 1e-7).output, Output::WithinTolerance);
  const Trial trial = judged(effects, 1e-5);
  EXPECT_EQ(trial.output, Output::Unverified);
  EXPECT_EQ(trial.detail, "the launch changes 'out' by no more than rounding does");
}

TEST(ValueError, NanEqualsOnlyNanAndInfinityNothingElse) {
  EXPECT_EQ(errorBetween(1.5, 2, 0), 0.5);
  EXPECT_EQ(errorBetween(NAN, -NAN, 0), 0);
  EXPECT_EQ(errorBetween(0.0, -0.0, 0), 0);
  for (const double other : {1.0, -HUGE_VAL, double(NAN)})
    EXPECT_EQ(errorBetween(HUGE_VAL, other, 0), HUGE_VAL);
  EXPECT_EQ(errorBetween(0, NAN, 0), HUGE_VAL);
}

TEST(ValueError, IntegersThatAreReadAsFloatsMustBeEqual) {
  for (const int value : {7, -7})
    EXPECT_EQ(errorBetween(std::bit_cast<float>(value), std::bit_cast<float>(value + 1), 0x1p-126),
              HUGE_VAL);
}

} // namespace
} // namespace cudalaunch::check
