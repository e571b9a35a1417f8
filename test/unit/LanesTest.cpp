#include "lint/model/warp/Lanes.h"
#include "test/unit/Build.h"

#include <gtest/gtest.h>

namespace cudalaunch {
namespace {

Lanes lanesAt(const Expr &value, const Shape &block, const Point &point) {
  ConstantFolder folder({}, {block, {}}, Guesses::Kind::Aligned);
  return LaneProgram(value, folder, LaneProgram::Role::Value).at(point);
}

TEST(Lanes, AreNumberedAlongXFirst) {
  const Lanes rows = lanesAt(Expr::leaf(Op::ThreadIdx, Type::U32, 1), {4, 64}, {.warp = 1});
  EXPECT_EQ(rows.values[3], 8);
  EXPECT_EQ(rows.values[4], 9);
  EXPECT_EQ(rows.values[31], 15);
}

TEST(Lanes, WrapAroundAsTheTypeDoes) {
  EXPECT_EQ(lanesAt(globalIndex() - number(1), {32}, {}).values[0], UINT32_MAX);
}

TEST(Lanes, TellAGuessFromAnUnknown) {
  const Lanes sized = lanesAt(globalIndex() * input(0, "n"), {32}, {});
  EXPECT_EQ(std::pair(sized.guessed, sized.unknown), std::pair(kAllLanes, LaneMask{0}));
  const Expr loaded =
      Expr::make(Op::Load, Type::I32, {advance(array(0), globalIndex()), Expr::constant(0)});
  EXPECT_EQ(lanesAt(loaded, {32}, {}).unknown, kAllLanes);
}

TEST(Lanes, TheLastWarpMayBePartial) { EXPECT_EQ(lanesOf({36}, 1), 0xfU); }

} // namespace

} // namespace cudalaunch
