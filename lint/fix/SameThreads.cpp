#include "lint/fix/SameThreads.h"

#include "lint/facts/Substitution.h"
#include "lint/fix/LargeSizes.h"
#include "lint/model/bounds/Dependence.h"
#include "lint/model/bounds/Witness.h"

#include <bit>

namespace cudalaunch {
namespace {

using Kind = AxisIndependence::Kind;

constexpr std::array<int64_t, 11> kAwkwardSizes{0, 1, 2, 31, 32, 33, 96, 255, 257, 4128, 65535};

bool areEqual(const Dim3 &a, const Dim3 &b) {
  return std::ranges::equal(
      a, b, [](const Expr &x, const Expr &y) { return Polynomial::of(x) == Polynomial::of(y); });
}

/// As the GPU sees it.
Instance reshaped(const Reshaping &change) {
  Instance shape = shapeOf(change.before.launch);
  shape.launch.grid = change.grid;
  shape.launch.block = change.block;
  for (Dim3 *extents : {&shape.launch.grid, &shape.launch.block})
    if (change.isSwapped)
      std::swap((*extents)[0], (*extents)[1]);
  return shape;
}

/// In unbounded integers. Both blocks are known.
bool keepsWork(const Reshaping &change, const AxisIndependence &independence, int axis) {
  const Expr &blocksBefore = change.before.launch.grid[axis], &blocks = change.grid[axis];
  const int64_t from = change.before.launch.block[axis].value(), to = change.block[axis].value();
  const bool keepsGrid = Polynomial::of(blocksBefore) == Polynomial::of(blocks);
  if (keepsGrid && from == to)
    return true;
  // A float drops the low bits of a large count, which only a coarser power of two forgives.
  if (change.usesFloat && !blocks.known() && independence.kind != Kind::Strided &&
      (!std::has_single_bit(static_cast<uint64_t>(to)) || to % from != 0))
    return false;
  // More blocks may not fit the narrow type that holds their number.
  if (to < from && anyNode(
                       blocks, kUsesSize,
                       [](const Expr &node) {
                         return node.op() == Op::Cast && node.type() != Type::Bool &&
                                bitsOf(node.type()) < 32;
                       }))
    return false;
  const std::optional<Quotient> before = quotientOf(blocksBefore), after = quotientOf(blocks);
  switch (independence.kind) {
  case Kind::Fixed:
    return false;
  case Kind::Strided:
    return keepsGrid || blocks.known() > 0 ||
           (before && after && (after->covered - before->covered).known() >= 0);
  case Kind::Exact:
    return Polynomial::of(blocks) * Polynomial(to) == independence.bounds.front();
  case Kind::Guarded:
    return llvm::all_of(independence.bounds, [&](const Polynomial &bound) {
      return covers(blocks, Polynomial(to), bound);
    });
  }
  return false;
}

/// Whether the thread with that global index surely does nothing.
bool isIdle(const AxisIndependence &independence, int axis, int64_t index, int64_t extent,
            Values values) {
  for (const auto &[op, value] :
       {std::pair(Op::ThreadIdx, index % extent), std::pair(Op::BlockIdx, index / extent),
        std::pair(Op::BlockDim, extent)})
    values.emplace_back(Expr::leaf(op, Type::U32, axis), Expr::constant(value, Type::U32));
  Substitution substitution(values);
  return llvm::all_of(independence.conditions,
                      [&](const Expr &condition) { return substitution(condition).is(0); });
}

/// With C++'s own arithmetic, in which a value can wrap around.
const char *problemWith(const Reshaping &change, const BlockIndependence &independence,
                        const Values &sizes) {
  const Instance before = shapeOf(change.before.launch).with(sizes),
                 after = reshaped(change).with(sizes);
  const std::optional<Shape> oldGrid = before.grid(), oldBlock = before.block();
  const auto isHuge = [&](const Expr &value) {
    return evaluate(Polynomial::of(value).toExpr(), sizes).value_or(0) > INT32_MAX / 2;
  };
  // The original is refused or overflows, or a size is still open.
  if (!oldGrid || !oldBlock || llvm::is_contained(extentsOf(after.launch.grid), std::nullopt))
    return nullptr;
  for (int axis = 0; axis < 3; ++axis)
    if (!sizes.empty() &&
        (llvm::any_of(independence.axes[axis].bounds,
                      [&](const Polynomial &bound) { return isHuge(bound.toExpr()); }) ||
         evaluate(Polynomial::of(change.before.launch.grid[axis]).toExpr(), sizes) !=
             (*oldGrid)[axis]))
      return nullptr;
  const Extents extents = extentsOf(after.launch.grid);
  if (llvm::is_contained(extents, 0) || (change.knowsCallers && !(after.grid() && after.block())))
    return "the launch is then refused";
  for (int axis = 0; axis < 3; ++axis) {
    const AxisIndependence &along = independence.axes[axis];
    if (along.kind != Kind::Guarded)
      continue;
    const int64_t from = (*oldBlock)[axis], to = change.block[axis].value();
    const int64_t were = (*oldGrid)[axis] * from,
                  are = evaluate(change.grid[axis], sizes).value_or(0) * to;
    const auto [fewer, more] = std::minmax(were, are);
    for (const int64_t index : {fewer, std::min(fewer + 1, more - 1), more - 1})
      if (were != are && !isIdle(along, axis, index, are > were ? to : from, sizes))
        return "the guard lets other threads pass";
  }
  return nullptr;
}

} // namespace

std::optional<Objection> compareThreads(const Reshaping &change) {
  const Launch &old = change.before.launch;
  const bool isSame = areEqual(old.grid, change.grid) && areEqual(old.block, change.block);
  const std::optional<Shape> from = change.before.block(), to = reshaped(change).block();
  BlockIndependence independence;
  if (!isSame) {
    if (!from || !to ||
        (change.before.kernel.maxThreads > 0 && to->threads() > change.before.kernel.maxThreads))
      return Objection{true, "the block is then not legal"};
    independence = independenceOf(change.before.kernel, old.grid, *from);
    if (independence.dependence || old.isCooperativeOrClustered)
      return Objection{true, "the kernel depends on its block"};
    for (int axis = 0; axis < 3; ++axis)
      if (!keepsWork(change, independence.axes[axis], axis))
        return Objection{true, "the grid then no longer matches the block"};
    for (int axis = 0; axis < 3; ++axis)
      if (const char *overflow = overflowOf(change, independence.axes[axis], axis))
        return Objection{true, overflow};
  }

  std::vector<Expr> values(change.grid.begin(), change.grid.end());
  for (const AxisIndependence &axis : independence.axes)
    for (const Polynomial &bound : axis.bounds)
      values.push_back(bound.toExpr());
  const char *problem = nullptr;
  const std::optional<Values> witness =
      findWitness(old, symbolsOfShape(old, values), kAwkwardSizes, [&](const Values &sizes) {
        return (problem = problemWith(change, independence, sizes)) != nullptr;
      });
  if (witness)
    return Objection{true, withValues(*witness) + problem};

  const std::string condition = isSame || !change.provesIndependence
                                    ? ""
                                    : conditionForRestriding(change.before, independence);
  return condition.empty() ? std::nullopt : std::optional(Objection{false, condition});
}

} // namespace cudalaunch
