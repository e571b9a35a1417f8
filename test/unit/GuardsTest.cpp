#include "lint/model/launch/Guards.h"
#include "test/unit/Build.h"

#include <gtest/gtest.h>

namespace cudalaunch {
namespace {

const Expr kCount = input(0, "n");

TEST(Guards, FindsTheBoundOfTheGlobalIndex) {
  const std::vector<Guard> guards = guardsIn(negation(binary(Op::Le, kCount, globalIndex())), 0);
  ASSERT_EQ(guards.size(), 1U);
  EXPECT_EQ(guards[0].bound, Polynomial::of(kCount));
  EXPECT_EQ(guards[0].perBlock, Polynomial::of(alongX(Op::BlockDim)));
}

TEST(Guards, ALowerBoundOrAnotherAxisIsNoGuard) {
  EXPECT_TRUE(guardsIn(less(kCount, globalIndex()), 0).empty());
  EXPECT_TRUE(guardsIn(less(globalIndex(), kCount), 1).empty());
}

TEST(Guards, OnlyAGridThatIsRoundedUpCovers) {
  const auto coversWith = [](const Expr &blocks, int64_t threads) {
    return covers(blocks, Polynomial(threads), Polynomial::of(kCount));
  };
  EXPECT_TRUE(coversWith(roundedUp(kCount, 256), 256));
  EXPECT_TRUE(coversWith(binary(Op::Div, kCount, number(256)) + number(1), 256));
  EXPECT_FALSE(coversWith(binary(Op::Div, kCount, number(256)), 256));
  EXPECT_FALSE(coversWith(roundedUp(kCount, 256), 128));
}

TEST(Guards, BoundsASizeByThePath) {
  const std::vector<Expr> path{less(kCount, number(1000))};
  EXPECT_EQ(UpperBounds(path).of(roundedUp(kCount, 8)), 125);
  EXPECT_EQ(UpperBounds(path).of(input(1, "m")), std::nullopt);
}

} // namespace

} // namespace cudalaunch
