#include "lint/model/launch/Binding.h"

#include "lint/facts/Substitution.h"
#include "lint/gpu/Architecture.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalaunch {
namespace {

void substitute(Kernel &kernel, Substitution &substitution) {
  forEachExpr(kernel, [&](Expr &value) { substitution.apply(value); });
  dropUnreached(kernel);
}

std::optional<Shape> shapeWithin(const Dim3 &extents, const std::array<int64_t, 3> &limits) {
  for (int axis = 0; axis < 3; ++axis)
    if (extents[axis].known() < 1 || extents[axis].value() > limits[axis])
      return std::nullopt;
  return Shape{extents[0].value(), extents[1].value(), extents[2].value()};
}

} // namespace

std::vector<Expr> symbolsOf(std::span<const Expr> values) {
  std::vector<Expr> symbols;
  llvm::DenseSet<uint64_t> seen;
  std::function<void(const Expr &)> visit = [&](const Expr &node) {
    if (!node.uses(kUsesSize) || !seen.insert(node.hash()).second)
      return;
    if (node.isLeaf() && node.type() != Type::Pointer)
      symbols.push_back(node);
    llvm::for_each(node.operands(), std::ref(visit));
  };
  llvm::for_each(values, std::ref(visit));
  return symbols;
}

Kernel bindArguments(const Kernel &kernel, const std::map<int64_t, Expr> &arguments) {
  Substitution bind(kUsesParam, [&](const Expr &node) -> std::optional<Expr> {
    const auto found = node.op() == Op::Param ? arguments.find(node.value()) : arguments.end();
    if (found == arguments.end() || found->second.uses(kUsesData))
      return std::nullopt;
    const Expr &argument = found->second;
    if (node.type() == Type::Pointer)
      return argument.is(0) ? argument : advance(node, offsetOf(argument).known().value_or(0));
    // Where the host has no name for a size, the kernel's will do.
    const Expr plain = withoutCasts(argument);
    if (plain.op() == Op::Unknown && plain.name().empty())
      return replace(argument, plain,
                     Expr::leaf(Op::Unknown, plain.type(), plain.value(), node.name()));
    return argument;
  });
  Kernel bound = kernel;
  substitute(bound, bind);
  return bound;
}

Instance Instance::with(const Values &values) const {
  Instance result = *this;
  if (values.empty())
    return result;
  Substitution substitution(values);
  forEachExpr(result.launch, [&](Expr &value) { substitution.apply(value); });
  substitute(result.kernel, substitution);
  return result;
}

std::optional<Shape> Instance::block() const {
  const std::optional<Shape> shape = shapeWithin(launch.block, kMaxBlockExtents);
  return shape && shape->threads() <= kMaxBlockThreads ? shape : std::nullopt;
}

std::optional<Shape> Instance::grid() const { return shapeWithin(launch.grid, kMaxGridExtents); }

std::vector<Expr> Instance::kernelSymbols() const {
  std::vector<Expr> values;
  for (const Access &access : kernel.accesses())
    values.insert(values.end(), {access.context.condition, offsetOf(access.address)});
  for (const Loop &loop : kernel.loops)
    values.push_back(loop.continues);
  return symbolsOf(values);
}

Instance shapeOf(const Launch &launch) {
  Instance shape;
  shape.launch.grid = launch.grid;
  shape.launch.block = launch.block;
  shape.launch.sharedBytes = launch.sharedBytes;
  shape.launch.sharedLimit = launch.sharedLimit;
  return shape;
}

std::string describe(const Values &values) {
  std::vector<std::string> parts;
  for (const auto &[symbol, value] : values) {
    if (symbol.name().empty())
      return "";
    parts.push_back(symbol.name() + " = " + toString(value));
  }
  return llvm::join(parts, ", ");
}

} // namespace cudalaunch
