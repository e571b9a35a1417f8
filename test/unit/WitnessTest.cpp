#include "lint/model/bounds/Witness.h"
#include "test/unit/Build.h"

#include <gtest/gtest.h>

namespace cudalaunch {
namespace {

const Expr kCount = input(0, "n");

std::optional<Values> witnessOver(int64_t limit, std::vector<Expr> path) {
  Launch launch{};
  launch.grid = launch.block = flat(number(1));
  launch.path = std::move(path);
  return findWitness(launch, {&kCount, 1}, {70000},
                     [&](const Values &values) { return evaluate(kCount, values) > limit; });
}

TEST(Witness, TriesEverydaySizesFirst) {
  EXPECT_EQ(describe(witnessOver(10, {}).value()), "n = 1000");
}

TEST(Witness, ThenTriesUnusualOnes) {
  EXPECT_EQ(describe(witnessOver(65535, {}).value()), "n = 70000");
}

TEST(Witness, KeepsToThePath) { EXPECT_FALSE(witnessOver(65535, {less(kCount, number(5000))})); }

TEST(Witness, IsRuledOutByAnotherUnknown) {
  EXPECT_FALSE(witnessOver(10, {less(kCount, input(1, "limit"))}));
}

} // namespace

} // namespace cudalaunch
