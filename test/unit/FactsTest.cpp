#include "lint/facts/Facts.h"
#include "lint/facts/Polynomial.h"
#include "lint/facts/Substitution.h"

#include <gtest/gtest.h>

namespace cudalaunch {
namespace {

Expr number(int64_t value, Type type = Type::I32) { return Expr::constant(value, type); }
Expr symbol(int id, const char *name = "") { return Expr::leaf(Op::Unknown, Type::I32, id, name); }

TEST(Expr, FoldsWithTheWidthOfItsType) {
  EXPECT_EQ((number(0, Type::U32) - number(1, Type::U32)).known(), UINT32_MAX);
  EXPECT_EQ((number(INT32_MAX) + number(1)).known(), INT32_MIN);
  EXPECT_EQ(binary(Op::Div, number(-7), number(2)).known(), -3);
  EXPECT_EQ(binary(Op::Div, number(1), number(0)).known(), std::nullopt);
  EXPECT_EQ(cast(Expr::real(2.9), Type::I32).known(), 2);
}

TEST(Expr, BecomesUnknownPastTheDepthLimit) {
  Expr value = symbol(1);
  for (int i = 0; i < 3000; ++i)
    value = value + value;
  EXPECT_LE(value.depth(), Expr::kMaxDepth);
  EXPECT_TRUE(value.uses(kUsesData));
}

TEST(Expr, PrintsWithTheParenthesesItNeeds) {
  EXPECT_EQ(toString((symbol(1, "n") + number(1)) * symbol(2, "w")), "(n + 1) * w");
}

TEST(Substitution, FoldsWhatBecomesConstant) {
  const Expr choice = select(binary(Op::Lt, symbol(1), number(10)), number(32), symbol(2));
  EXPECT_EQ(replace(choice, symbol(1), number(3)).known(), 32);
  EXPECT_EQ(replace(choice, symbol(1), number(30)), symbol(2));
}

TEST(Polynomial, SeesThroughOrderAndCasts) {
  const Expr x = symbol(1);
  const Expr w = symbol(2);
  EXPECT_EQ(Polynomial::of(cast(x * w + x, Type::I64) * number(4, Type::I64)),
            Polynomial::of(binary(Op::Shl, x, number(2)) * (number(1) + w)));
  EXPECT_EQ(
      Polynomial::of(binary(Op::Div, x + w, number(2)) - binary(Op::Div, w + x, number(2))).known(),
      0);
  EXPECT_FALSE(Polynomial::of(x * x).linearIn(x));
}

TEST(Serialize, KeepsFactsAndRefusesDamage) {
  const Expr address = advance(Expr::leaf(Op::Param, Type::Pointer, 0, "a"), symbol(1, "n"));
  FileFacts facts;
  facts.kernels.emplace_back().operations.emplace_back(
      Access{{{"caf\xe9.cu", 3, 4, 5}}, {.address = address}});
  const std::string bytes = serialize(facts);
  const FileFacts read = deserialize(bytes).value_or(FileFacts());
  ASSERT_EQ(read.kernels.size(), 1U);
  EXPECT_EQ(toString(std::get<Access>(read.kernels[0].operations.at(0)).address), "a + n");
  EXPECT_EQ(std::get<Access>(read.kernels[0].operations.at(0)).location,
            std::get<Access>(facts.kernels[0].operations.at(0)).location);
  EXPECT_FALSE(deserialize(bytes.substr(0, bytes.size() / 2)));
}

} // namespace
} // namespace cudalaunch
