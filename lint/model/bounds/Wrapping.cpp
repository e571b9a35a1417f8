#include "lint/model/bounds/Wrapping.h"

#include "lint/facts/Polynomial.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace cudalaunch {

std::vector<Expr> widenedPartsOf(const Expr &value) {
  std::vector<Expr> parts;
  // Each node, with whether only its low 32 bits matter.
  std::vector<std::pair<Expr, bool>> pending{{value, false}};
  std::set<std::pair<Expr, bool>> seen;
  while (!pending.empty()) {
    const auto [node, isCut] = pending.back();
    pending.pop_back();
    if (!node.uses(kUsesGeometry) || !seen.emplace(node, isCut).second)
      continue;
    const bool keepsLowBits =
        llvm::is_contained({Op::Cast, Op::Add, Op::Sub, Op::Mul}, node.op()) &&
        node.type() != Type::Bool && node.type() != Type::Float;
    if (node.op() == Op::Cast && !isCut && bitsOf(node.type()) == 64 &&
        bitsOf(node[0].type()) == 32)
      parts.push_back(node[0]);
    for (const Expr &operand : node.operands())
      pending.emplace_back(operand, keepsLowBits && (isCut || bitsOf(node.type()) <= 32));
  }
  return parts;
}

bool mayWrapAround(const Expr &part) {
  constexpr int64_t kMaxFactor = 256;
  return llvm::any_of(Polynomial::of(part).terms(), [&](const auto &term) {
    const auto &[atoms, factor] = term;
    return (factor < 0 && !isSigned(part.type())) ||
           (!atoms.empty() && std::abs(factor) > kMaxFactor) ||
           (atoms.size() > 1 && anyNode(part, kUsesGeometry, [](const Expr &node) {
              return node.op() == Op::Mul && node.type() == Type::U32 && node.uses(kUsesSize);
            }));
  });
}

bool mayCompareWrapped(const Expr &comparison) {
  return llvm::any_of(comparison.operands(), [](const Expr &side) {
    return side.uses(kUsesThread) && !isSigned(side.type()) &&
           llvm::any_of(llvm::make_second_range(Polynomial::of(side).terms()),
                        [](int64_t factor) { return factor < 0; });
  });
}

} // namespace cudalaunch
