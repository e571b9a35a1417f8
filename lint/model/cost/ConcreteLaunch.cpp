#include "lint/model/cost/ConcreteLaunch.h"

#include "lint/facts/Substitution.h"
#include "lint/gpu/Architecture.h"
#include "lint/model/warp/Optimizations.h"

#include <llvm/ADT/Sequence.h>

namespace cudalaunch {
namespace {

using Kind = AxisIndependence::Kind;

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
  concrete.usesSurface = llvm::any_of(concrete.kernel.all<Effect>(), [](const Effect &one) {
    return one.name.starts_with("surf");
  });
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
  for (int axis = 0; axis < 3; ++axis) {
    concrete.kinds_[axis] = independence.axes[axis].kind;
    concrete.lacksGuard_[axis] = independence.axes[axis].lacksOnlyGuard;
    if (concrete.lacksGuard_[axis])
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
    if (kinds_[axis] == Kind::Guarded)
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
  if (usesSurface)
    load.unknownReason = "accesses to a surface are not counted";
  return load;
}

std::optional<Shape> ConcreteLaunch::gridFor(const Shape &other) const {
  Shape result = grid;
  for (int axis = 0; axis < 3; ++axis) {
    if (other[axis] == block[axis] || kinds_[axis] == Kind::Strided)
      continue;
    result[axis] = ceilDiv(needed_[axis], other[axis]);
    if ((kinds_[axis] == Kind::Fixed && !lacksGuard_[axis]) || result[axis] > kMaxGridExtents[axis])
      return std::nullopt;
  }
  return result;
}

bool ConcreteLaunch::needsGuard(const Shape &other) const {
  return llvm::any_of(llvm::seq(3), [&](int axis) {
    return other[axis] != block[axis] &&
           (lacksGuard_[axis] || (kinds_[axis] == Kind::Exact && needed_[axis] % other[axis] != 0));
  });
}

ConcreteLaunch ConcreteLaunch::swapped() const {
  ConcreteLaunch result = *this;

  Substitution exchange = exchangeOfAxes();
  forEachExpr(result.kernel, [&](Expr &value) { exchange.apply(value); });
  for (Shape *shape : {&result.block, &result.grid, &result.needed_})
    std::swap(shape->x, shape->y);
  std::swap(result.kinds_[0], result.kinds_[1]);
  std::swap(result.lacksGuard_[0], result.lacksGuard_[1]);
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
