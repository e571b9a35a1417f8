#include "lint/extract/Provenance.h"

namespace cudalaunch {
namespace {

Expr either(const Expr &a, const Expr &b) {
  if (a.is(0) || b.is(0))
    return a.is(0) ? b : a;
  // A sum of many terms from one load must not grow with each.
  return a.op() == Op::Max && (a[0] == b || a[1] == b) ? a : binary(Op::Max, a, b);
}

} // namespace

void Provenance::setOrigin(const Expr &value, const Expr &origin) {
  if (hasOrigins() || !origin.is(0))
    origins_[value.hash()] = origin;
}

Expr Provenance::originOf(const Expr &value) {
  if (!hasOrigins() || !value.uses(kUsesData | kUsesLoad))
    return Expr::constant(0);
  if (const auto found = origins_.find(value.hash()); found != origins_.end())
    return found->second;
  if (value.isLeaf() || value.op() == Op::Load)
    return Expr::constant(0);
  const Expr &a = value[0], &b = value.operands().back();
  const Expr first = originOf(a), last = originOf(b);
  Expr origin = either(first, last);
  if (value.op() == Op::Select) {
    origin = either(first, select(a, originOf(value[1]), last));
  } else if (value.op() == Op::Or && value.type() == Type::Bool) {
    origin = select(a, first, origin);
  } else if ((value.op() == Op::And || value.op() == Op::Mul) && first.is(0) != last.is(0)) {
    // A zero masks the other operand.
    origin = select(cast(first.is(0) ? a : b, Type::Bool), origin, Expr::constant(0));
  }
  return origins_[value.hash()] = origin;
}

void Provenance::setSource(const Expr &value, const Expr &source) {
  indices_[value.hash()] = sources.size();
  sources.push_back(source);
}

Expr Provenance::sourceOf(const Expr &value,
                          llvm::function_ref<bool(const Expr &)> isGlobal) const {
  Expr source = Expr::constant(0);
  const bool isLost = anyNode(value, kUsesData | kUsesLoad, [&](const Expr &node) {
    if (node.op() != Op::Load && node.op() != Op::Data)
      return false;
    if (node.op() == Op::Load ? !isGlobal(node[0]) : !indices_.contains(node.hash()))
      return true;
    const Expr one = node.op() == Op::Load ? node[0] : sources[indices_.at(node.hash())];
    if (!source.uses(kUsesThread) && one.uses(kUsesThread | kUsesBlock))
      source = one;
    return false;
  });
  return isLost ? Expr() : source;
}

bool Provenance::isRunTime(const Expr &value) const {
  return value.uses(kUsesGeometry | kUsesParam | kUsesLoad) ||
         anyNode(value, kUsesData,
                 [&](const Expr &node) { return runTime_.contains(node.hash()); });
}

void Provenance::derive(const Expr &result, llvm::ArrayRef<Expr> inputs) {
  if (result.op() != Op::Data)
    return;
  if (llvm::any_of(inputs, [&](const Expr &input) { return isRunTime(input); }))
    setRunTime(result);
  Expr origin = Expr::constant(0);
  std::optional<size_t> chosen;
  bool isLost = false;
  for (const Expr &input : inputs) {
    origin = either(origin, originOf(input));
    if (const auto found = indices_.find(input.hash()); found != indices_.end()) {
      if (!chosen || !sources[*chosen].uses(kUsesThread | kUsesData))
        chosen = found->second;
    } else if (input.op() == Op::Load) {
      chosen = sources.size();
      sources.push_back(input[0]);
    } else if (input.type() == Type::Pointer || input.uses(kUsesData | kUsesLoad)) {
      isLost = true;
    } else if (input.uses(kUsesThread | kUsesBlock) && input.type() != Type::Float) {
      chosen = sources.size();
      sources.push_back(input);
    }
  }
  if (!origin.is(0))
    setOrigin(result, origin);
  if (chosen && !isLost)
    indices_[result.hash()] = *chosen;
}

} // namespace cudalaunch
