#include "lint/model/bounds/Overrun.h"

#include "lint/model/bounds/LoadedIndex.h"
#include "lint/model/launch/Configurations.h"
#include "lint/model/launch/Guards.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

auto loopsAround(const Kernel &kernel, const Access &access) {
  return llvm::make_filter_range(kernel.loops, [&](const Loop &loop) {
    return llvm::is_contained(access.context.loops, loop.id);
  });
}

} // namespace

std::string Overrun::text() const {
  return range.end > size ? llvm::formatv("{0} bytes into an array of {1}{2}", range.end, size,
                                          needsData ? " for some data" : "")
                                .str()
                          : llvm::formatv("{0} bytes before the array's start", -range.begin).str();
}

std::optional<AccessRange> sureRangeWith(const Instance &launch, const Access &access,
                                         const Values &values) {
  Instance alone = shapeOf(launch.launch);
  alone.kernel.operations = {access};
  llvm::append_range(alone.kernel.loops, loopsAround(launch.kernel, access));
  alone = alone.with(values);
  const std::optional<Shape> block = alone.block();
  const Extents grid = extentsOf(alone.launch.grid);
  if (!block || alone.kernel.accesses().empty() || llvm::is_contained(grid, 0))
    return std::nullopt;
  Execution execution(alone.kernel, {*block, grid}, Guesses::Kind::Aligned);
  return sureRangeOf(execution, *alone.kernel.accesses().begin());
}

std::vector<Expr> symbolsOfRange(const Instance &launch, const Access &access, const Expr &size) {
  std::vector<Expr> parts{size, offsetOf(access.address), access.context.condition};
  llvm::append_range(parts, launch.launch.block);
  for (int axis = 0; axis < 3; ++axis)
    if (access.address.uses(usesBlock(axis) | kUsesGridDim))
      parts.push_back(launch.launch.grid[axis]);
  return symbolsOf(parts);
}

std::optional<Overrun> overrunOf(const Instance &launch, const Access &access, const Expr &size) {
  if (access.context.condition.uses(kUsesData | kUsesLoad))
    return std::nullopt;
  if (access.address.uses(kUsesData | kUsesLoad)) {
    Access largest = access;
    largest.address = withLargestData(access.address);
    std::optional<Overrun> found = largest.address.uses(kUsesData | kUsesLoad) || !size.known()
                                       ? std::nullopt
                                       : overrunOf(launch, largest, size);
    if (!found || !(found->witness.empty() || found->needsOnlyWork))
      return std::nullopt;
    found->needsData = true;
    return found;
  }
  const auto overrunWith = [&](const Values &values) -> std::optional<Overrun> {
    const std::optional<int64_t> bytes = evaluate(size, values);
    const std::optional<AccessRange> range =
        bytes >= 0 ? sureRangeWith(launch, access, values) : std::nullopt;
    if (!range || (range->begin >= 0 && range->end <= *bytes))
      return std::nullopt;
    return Overrun{*range, *bytes, values};
  };
  if (std::optional<Overrun> shown = overrunWith({}))
    return shown;
  // Sizes that the array's own size does not follow may be kept in step by the caller.
  const std::vector<Expr> symbols = symbolsOfRange(launch, access, size);
  std::vector<Expr> limits = conjunctsOf(access.context.condition);
  std::erase_if(limits, [&](const Expr &term) {
    return term.uses(kUsesBlock) && !access.address.uses(kUsesBlock);
  });
  limits.push_back(offsetOf(access.address));
  const std::vector<Expr> deciding = symbolsOf(limits);
  const auto setsSize = [&](const Expr &symbol) { return contains(size, symbol); };
  const bool isRelated = !size.known() && llvm::all_of(deciding, setsSize);
  if (symbols.empty() || !(isRelated || size.known()) ||
      llvm::any_of(symbols, [&](const Expr &one) {
        return !setsSize(one) && !isCallersSize(one, launch.launch);
      }))
    return std::nullopt;
  const std::vector<Values> choices = everydayValues(launch.launch, symbols, 2);
  std::optional<Overrun> found;
  size_t count = 0;
  for (const Values &values : choices)
    if (const std::optional<Overrun> overrun = overrunWith(values); overrun && count++ == 0)
      found = overrun;
    else if (overrun && found)
      found->ignoresSizes = overrun->range.end == found->range.end && overrun->size != found->size;
  // The sizes only say how many blocks are full, and one is enough.
  if (found)
    found->needsOnlyWork = count == choices.size() && size.known() && deciding.empty() &&
                           access.space == Space::Shared && launch.block() &&
                           quotientOf(launch.launch.grid[0]);
  if (found)
    found->isInForm =
        count == choices.size() && isRelated && llvm::all_of(symbols, [&](const Expr &symbol) {
          return setsSize(symbol) || access.space == Space::Shared;
        });
  return found;
}

} // namespace cudalaunch
