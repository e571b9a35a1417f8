#include "lint/facts/Substitution.h"

namespace cudalaunch {

Substitution::Substitution(const std::vector<std::pair<Expr, Expr>> &pairs) {
  for (const auto &[from, to] : pairs) {
    mask_ |= from.mark();
    done_.try_emplace(from.hash(), to);
  }
}

Expr Substitution::operator()(const Expr &value) {
  if (!value.uses(mask_))
    return value;
  if (const auto found = done_.find(value.hash()); found != done_.end())
    return found->second;
  Expr result = value;
  if (const std::optional<Expr> replacement = rule_ ? rule_(value) : std::nullopt) {
    result = cast(*replacement, value.type());
  } else if (value.isLeaf()) {
    return value;
  } else {
    llvm::SmallVector<Expr, 3> operands;
    for (const Expr &operand : value.operands())
      operands.push_back((*this)(operand));
    if (!std::ranges::equal(operands, value.operands()))
      result = Expr::make(value.op(), value.type(), operands);
  }
  done_.try_emplace(value.hash(), result);
  return result;
}

Substitution exchangeOfAxes() {
  return Substitution(kUsesGeometry, [](const Expr &node) {
    return node.isLeaf() && node.value() < 2
               ? std::optional(Expr::leaf(node.op(), node.type(), 1 - node.value()))
               : std::nullopt;
  });
}

} // namespace cudalaunch
