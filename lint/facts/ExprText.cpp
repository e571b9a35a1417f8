#include "lint/facts/Expr.h"

#include <llvm/Support/FormatVariadic.h>

#include <bit>
#include <map>

namespace cudalaunch {
namespace {

struct LaunchSyntax {
  const char *text;
  int precedence; // 0 for one that is written as a call.
};

const std::map<Op, LaunchSyntax> &syntaxes() {
  static const std::map<Op, LaunchSyntax> kSpellings{
      {Op::Mul, {"*", 9}},         {Op::Div, {"/", 9}},     {Op::Rem, {"%", 9}},
      {Op::Add, {"+", 8}},         {Op::Sub, {"-", 8}},     {Op::Shl, {"<<", 7}},
      {Op::Shr, {">>", 7}},        {Op::Lt, {"<", 6}},      {Op::Le, {"<=", 6}},
      {Op::Eq, {"==", 5}},         {Op::And, {"&", 4}},     {Op::Xor, {"^", 3}},
      {Op::Or, {"|", 2}},          {Op::Min, {"min", 0}},   {Op::Max, {"max", 0}},
      {Op::Pow, {"pow", 0}},       {Op::Ceil, {"ceil", 0}}, {Op::Floor, {"floor", 0}},
      {Op::Sqrt, {"sqrt", 0}},     {Op::Load, {"*", 0}},    {Op::Not, {"!", 0}},
      {Op::Select, {"select", 0}},
  };
  return kSpellings;
}

std::string leafText(const Expr &leaf) {
  const auto axis = [&](const char *name) { return name + std::string(1, "xyz"[leaf.value()]); };
  switch (leaf.op()) {
  case Op::Const:
    return leaf.type() == Type::Float ? llvm::formatv("{0}", std::bit_cast<double>(leaf.value()))
                                      : std::to_string(leaf.value());
  case Op::ThreadIdx:
    return axis("threadIdx.");
  case Op::BlockIdx:
    return axis("blockIdx.");
  case Op::BlockDim:
    return axis("blockDim.");
  case Op::GridDim:
    return axis("gridDim.");
  default:
    return leaf.name().empty() ? "?" : leaf.name();
  }
}

std::string text(const Expr &value, int outer, int levels) {
  if (value.isLeaf())
    return leafText(value);
  if (value.op() == Op::Cast)
    return text(value[0], outer, levels);
  if (levels == 0)
    return "...";
  const auto [symbol, precedence] = syntaxes().at(value.op());
  if (precedence == 0) {
    std::string operands;
    for (const Expr &operand :
         value.operands().first(value.op() == Op::Load ? 1 : value.operands().size()))
      operands += (operands.empty() ? "" : ", ") + text(operand, 0, levels - 1);
    return symbol + ("(" + operands + ")");
  }
  const std::string inner = text(value[0], precedence, levels - 1) + " " + symbol + " " +
                            text(value[1], precedence + 1, levels - 1);
  return precedence < outer ? "(" + inner + ")" : inner;
}

} // namespace

std::string toString(const Expr &value) { return text(value, 0, 6); }

} // namespace cudalaunch
