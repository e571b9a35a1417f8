#include "lint/model/bounds/BlockIndependence.h"
#include "test/unit/Build.h"

#include <gtest/gtest.h>

namespace cudalaunch {
namespace {

using Kind = AxisIndependence::Kind;
const Expr kCount = input(0, "n"), kGuard = less(globalIndex(), kCount);

Kind kindOf(std::vector<Operation> operations, const Expr &blocks = roundedUp(kCount, 32)) {
  Kernel kernel;
  kernel.operations = std::move(operations);
  return independenceOf(kernel, flat(blocks), {32}).axes[0].kind;
}

TEST(BlockIndependence, HoldsUnderAGuardThatTheGridCovers) {
  EXPECT_EQ(kindOf({storeTo(array(1), globalIndex(), kGuard)}), Kind::Guarded);
}

TEST(BlockIndependence, AGridThatIsRoundedDownNeedsACountThatBothBlocksDivide) {
  Kernel kernel;
  kernel.operations = {storeTo(array(1), globalIndex(), kGuard)};
  const AxisIndependence axis =
      independenceOf(kernel, flat(binary(Op::Div, kCount, number(32))), {32}).axes[0];
  EXPECT_EQ(axis.kind, Kind::Exact);
  EXPECT_EQ(axis.dividend, Polynomial::of(kCount));
}

TEST(BlockIndependence, WithoutAGuardTheThreadsMustStayAsMany) {
  EXPECT_EQ(kindOf({storeTo(array(1), globalIndex())}, number(100)), Kind::Exact);
  EXPECT_EQ(kindOf({storeTo(array(1), globalIndex())}), Kind::Fixed);
}

TEST(BlockIndependence, EndsWithAnyOperationThatSeesTheBlock) {
  const Effect trap{{.context = {negation(kGuard), {}}}, {"__trap", op::Effect::Kind::Trap}};
  for (const Operation &other :
       std::vector<Operation>{Escape{{}, {alongX(Op::ThreadIdx)}}, Barrier{}, Fence{}, WarpOp{},
                              Collective{}, Opaque{}, trap})
    EXPECT_EQ(kindOf({storeTo(array(1), globalIndex(), kGuard), other}), Kind::Fixed)
        << other.index();
}

} // namespace

} // namespace cudalaunch
