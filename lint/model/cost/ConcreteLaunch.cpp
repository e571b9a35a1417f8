#include "lint/model/cost/ConcreteLaunch.h"

#include "lint/facts/Substitution.h"
#include "lint/gpu/Architecture.h"
#include "lint/model/warp/Optimizations.h"

namespace cudalaunch {
namespace {

using Kind = AxisIndependence::Kind;
using Unproven = AxisIndependence::Unproven;

/// About 16 million threads in all, rows of 1024 elements, and 64 for whatever only ends a loop.
/// A small launch has a quarter of each: under that, it is over too soon to matter. A large one has
/// rows and loops of four times the length.
std::optional<Values> assumeSizes(const Instance &launch, ConcreteLaunch::Scale scale) {
  const std::vector<Expr> inGrid = symbolsOf(launch.launch.grid);
  const std::vector<Expr> inKernel = launch.kernelSymbols();
  std::vector<Expr> offsets, strides;
  for (const Access &access : launch.kernel.accesses())
    offsets.push_back(offsetOf(access.address));
  for (const Loop &loop : launch.kernel.loops)
    if (loop.continues.uses(kUsesGridDim))
      strides.push_back(loop.continues);
  const std::vector<Expr> inAddress = symbolsOf(offsets);
  std::vector<Expr> counts = inGrid;
  for (const Expr &symbol : symbolsOf(strides))
    if (!llvm::is_contained(counts, symbol))
      counts.push_back(symbol);
  // A stride loop's grid often comes from a query about the device, which is no problem size.
  if (counts.size() > 4 || (!strides.empty() && llvm::any_of(inGrid, [&](const Expr &symbol) {
        return !llvm::is_contained(inKernel, symbol);
      })))
    return std::nullopt;

  const bool hasRows = llvm::any_of(
      inAddress, [&](const Expr &symbol) { return !llvm::is_contained(counts, symbol); });
  int64_t side = int64_t{1} << (24 / std::max<size_t>(counts.size(), 1));
  if (counts.size() == 1 && !launch.launch.grid[1].is(1))
    side = 4096;
  else if (counts.size() == 1 && hasRows)
    side = 1 << 18;
  Values values;
  for (const Expr &symbol : llvm::concat<const Expr>(inKernel, inGrid)) {
    int64_t size = llvm::is_contained(inAddress, symbol) ? 1024 : 64;
    if (llvm::is_contained(counts, symbol))
      size = side;
    const bool isCount = llvm::is_contained(counts, symbol);
    if (scale == ConcreteLaunch::Scale::Small)
      size /= isCount && side <= 4096 ? 2 : 4;
    else if (scale == ConcreteLaunch::Scale::Large && !isCount)
      size *= 4;
    if (symbol.type() != Type::Float &&
        std::ranges::find(values, symbol, &Values::value_type::first) == values.end())
      values.emplace_back(symbol, Expr::constant(size, symbol.type()));
  }
  return values;
}

/// Barriers and shuffles count as work, which outlasts the operations.
void tallyExchanges(Kernel &kernel) {
  for (const Barrier &barrier : kernel.all<Barrier>())
    if (barrier.scope != Scope::Warp)
      kernel.work.push_back({.context = barrier.context, .barriers = 1});
  for (const WarpOp &shuffle : kernel.all<WarpOp>())
    kernel.work.push_back({.context = shuffle.context, .shuffles = 1});
}

} // namespace

std::optional<ConcreteLaunch>
ConcreteLaunch::of(const Instance &launch, const BlockIndependence &independence, Scale scale) {
  const std::optional<Values> values = assumeSizes(launch, scale);
  if (!values)
    return std::nullopt;
  Instance sized = launch.with(*values);
  // One block for each item, as for the rows of a matrix, calls for fewer items.
  ConcreteLaunch concrete;
  concrete.assumed = *values;
  for (int attempt = 0; attempt < 2 && !values->empty(); ++attempt) {
    const std::optional<Shape> grid = sized.grid(), block = sized.block();
    if (grid && block &&
        static_cast<double>(grid->x) * static_cast<double>(grid->y * grid->z * block->threads()) <=
            0x1p27)
      break;
    for (auto &[symbol, value] : concrete.assumed)
      if (value.value() > 64)
        value = Expr::constant(
            std::max<int64_t>(value.value() / (value.value() > 4096 ? 256 : 4), 64), symbol.type());
    sized = launch.with(concrete.assumed);
  }
  const std::optional<Shape> grid = sized.grid(), block = sized.block();
  if (!grid || !block)
    return std::nullopt;
  concrete.kernel = std::move(sized.kernel);
  std::vector<LocalIndex> locals = std::move(concrete.kernel.localIndices);
  for (const Effect &effect : concrete.kernel.all<Effect>())
    if (effect.isUncounted)
      concrete.uncounted = effect.name;
  tallyExchanges(concrete.kernel);
  keepAccesses(concrete.kernel);
  mergeVectorFields(concrete.kernel);
  dropRepeatedLoads(concrete.kernel);
  // With any other index, the array may well stay in registers.
  std::erase_if(locals,
                [](const LocalIndex &one) { return !one.index.uses(kUsesLoad | kUsesData); });
  concrete.kernel.localIndices = std::move(locals);
  concrete.block = *block;
  concrete.grid = *grid;
  concrete.spans_ = spansOf(concrete.kernel, *block, *grid);
  Substitution sizes(concrete.assumed);
  concrete.axes_ = independence.axes;
  for (int axis = 0; axis < 3; ++axis) {
    if (independence.axes[axis].unproven != Unproven::None)
      concrete.needed_[axis] = (*grid)[axis] * (*block)[axis];
    for (const Polynomial &bound : independence.axes[axis].bounds)
      concrete.needed_[axis] =
          std::max(concrete.needed_[axis],
                   sizes(bound.toExpr()).known().value_or((*grid)[axis] * (*block)[axis]));
  }
  return concrete;
}

Workload ConcreteLaunch::workload(const Shape &otherBlock, const Shape &otherGrid) const {
  Shape working = otherGrid;
  for (int axis = 0; axis < 3; ++axis)
    if (axes_[axis].kind == Kind::Guarded)
      working[axis] = std::min(working[axis], ceilDiv(needed_[axis], otherBlock[axis]));
  Workload load = workload(kernel, otherBlock, working);
  load.idleBlocks =
      static_cast<double>(otherGrid.x) * static_cast<double>(otherGrid.y * otherGrid.z) -
      load.blocks;
  return load;
}

Workload ConcreteLaunch::workload(const Kernel &other, const Shape &otherBlock,
                                  const Shape &otherGrid) const {
  Workload load = workloadOf(other, otherBlock, otherGrid, spans_);
  load.isCold = isCold;
  if (!uncounted.empty())
    load.unknownReason = "what " + uncounted + " moves is not counted";
  return load;
}

std::optional<Shape> ConcreteLaunch::gridFor(const Shape &other) const {
  Shape result = grid;
  for (int axis = 0; axis < 3; ++axis) {
    const AxisIndependence &free = axes_[axis];
    if (other[axis] == block[axis] || free.keepsGrid())
      continue;
    result[axis] = ceilDiv(needed_[axis], other[axis]);
    if (!free.mayChange() || result[axis] > kMaxGridExtents[axis] ||
        (free.unproven == Unproven::SameThreads && free.bounds.empty() &&
         needed_[axis] % other[axis] != 0))
      return std::nullopt;
  }
  return result;
}

Unproven ConcreteLaunch::unprovenFor(const Shape &other) const {
  Unproven unproven = Unproven::None;
  for (int axis = 0; axis < 3; ++axis)
    if (other[axis] != block[axis])
      unproven =
          std::max(unproven, axes_[axis].kind == Kind::Exact && needed_[axis] % other[axis] != 0
                                 ? Unproven::LacksGuard
                                 : axes_[axis].unproven);
  return unproven;
}

ConcreteLaunch ConcreteLaunch::swapped() const {
  ConcreteLaunch result = *this;

  Substitution exchange = exchangeOfAxes();
  forEachExpr(result.kernel, [&](Expr &value) { exchange.apply(value); });
  for (Shape *shape : {&result.block, &result.grid, &result.needed_})
    std::swap(shape->x, shape->y);
  std::swap(result.axes_[0], result.axes_[1]);
  return result;
}

ConcreteLaunch ConcreteLaunch::padded(const SharedArray &array, int64_t bytes) const {
  ConcreteLaunch result = *this;
  const Expr row = Expr::constant(array.columns * array.elementBytes);
  for (Access &access : result.kernel.accesses())
    if (rootOf(access.address) == array.root)
      access.address = advance(access.address, binary(Op::Div, offsetOf(access.address), row) *
                                                   Expr::constant(bytes));
  return result;
}

std::optional<ConcreteLaunch> ConcreteLaunch::withLoadedCount(int64_t count) const {
  std::optional<Polynomial> loaded;
  for (const Loop &loop : kernel.loops) {
    if (!loop.continues.uses(kUsesLoad | kUsesData))
      continue;
    const std::optional<Polynomial> test = differenceOf(loop.test);
    if (!test || loop.hasOtherExit || loop.test.uses(kUsesData) ||
        (loaded && loaded != test->termsUsing(kUsesLoad)))
      return std::nullopt;
    loaded = test->termsUsing(kUsesLoad);
  }
  if (!loaded || loaded->toExpr().uses(kUsesThread | kUsesCounter))
    return std::nullopt;
  // The bound is a loaded end, less a loaded start if there is one.
  std::map<Expr, int64_t> values;
  for (const auto &[atoms, coefficient] : loaded->terms()) {
    if (atoms.size() != 1 || atoms.front().op() != Op::Load || std::abs(coefficient) != 1)
      return std::nullopt;
    values[atoms.front()] = coefficient < 0 ? count : 0;
  }
  Substitution bound(kUsesLoad, [&](const Expr &node) -> std::optional<Expr> {
    const auto found = node.op() == Op::Load
                           ? values.find(withoutCasts(Polynomial::of(node).toExpr()))
                           : values.end();
    if (found == values.end())
      return std::nullopt;
    return Expr::constant(found->second, node.type());
  });
  // The addresses keep their loaded starts, by which the blocks' parts lie apart.
  ConcreteLaunch result = *this;
  for (Loop &loop : result.kernel.loops)
    bound.apply(loop.continues);
  for (Access &access : result.kernel.accesses())
    bound.apply(access.context.condition);
  for (Work &work : result.kernel.work)
    bound.apply(work.context.condition);
  return result;
}

ConcreteLaunch ConcreteLaunch::splitIntoFields(const RecordSizes &records) const {
  constexpr int64_t kFieldsApart = int64_t{1} << 36;
  ConcreteLaunch result = *this;
  for (Access &access : result.kernel.accesses())
    if (const auto found = records.find(rootOf(access.address)); found != records.end()) {
      const Expr offset = offsetOf(access.address), record = Expr::constant(found->second);
      access.address =
          advance(found->first, binary(Op::Rem, offset, record) * Expr::constant(kFieldsApart) +
                                    binary(Op::Div, offset, record) * Expr::constant(access.bytes));
    }
  return result;
}

} // namespace cudalaunch
