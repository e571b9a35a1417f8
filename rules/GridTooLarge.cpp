#include "lint/model/bounds/Coverage.h"
#include "lint/model/bounds/Witness.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// Fewer idle blocks than this cost nothing.
constexpr int64_t kFewBlocks = 16;

/// How the grid came to be too large, if its size says so.
std::string causeOf(int64_t blocks, int64_t perBlock, int64_t bound) {
  if (blocks == bound)
    return "there is one block for each element";
  for (const int64_t factor : {2, 4, 8, 16})
    if (blocks == ceilDiv(bound * factor, perBlock) || blocks == bound * factor / perBlock ||
        blocks == ceilDiv(bound, perBlock) * factor)
      return llvm::formatv("the grid is sized for {0} times as many, as from bytes, from another "
                           "block size, or from a whole that is launched in parts",
                           factor);
  return "";
}

void checkAxis(const Instance &variant, int axis, Findings &findings) {
  const Launch &launch = variant.launch;
  const std::optional<AxisCoverage> coverage = coverageOf(variant, axis);
  if (!coverage || !coverage->guardsAll)
    return;
  // A grid that follows other sizes than the bound does may be right for them.
  const std::vector<Expr> symbols = symbolsOf(std::array{coverage->bound, coverage->perBlock});
  if (symbolsOf(std::array{launch.grid[axis], coverage->perBlock}).size() != symbols.size())
    return;
  int64_t blocks = 0, perBlock = 0, bound = 0;
  const auto idles = [&](const Values &values) {
    blocks = evaluate(launch.grid[axis], values).value_or(0);
    perBlock = evaluate(coverage->perBlock, values).value_or(0);
    bound = evaluate(coverage->bound, values).value_or(0);
    if (std::min(perBlock, bound) <= 0 || std::max({blocks, perBlock, bound}) > INT32_MAX)
      return false;
    const int64_t needed = ceilDiv(bound, perBlock);
    return blocks >= std::max(2 * needed - 1, needed + kFewBlocks) &&
           (values.empty() || !causeOf(blocks, perBlock, bound).empty());
  };
  const std::optional<Values> witness = findWitness(launch, symbols, {100000}, idles);
  if (!witness)
    return;
  const std::string cause = causeOf(blocks, perBlock, bound);
  const bool isDerived =
      !cause.empty() && (!witness->empty() || blocks == bound || launch.counts.contains(axis) ||
                         blocks % kWarpSize != 0);
  findings
      .atLaunch(
          {Impact::Slow, likelyIf(isDerived)},
          isDerived ? PendingFinding::Cause::WrongGrid : PendingFinding::Cause::Risk, launch,
          llvm::formatv("{0}grid.{1} has {2} blocks where {3} cover the kernel's bound of {4}, "
                        "so the rest only start and end; {5}",
                        withValues(*witness), "xyz"[axis], blocks, ceilDiv(bound, perBlock), bound,
                        cause.empty() ? "size the grid from the bound" : cause))
      .point(*coverage->store, "only an index under the bound gets here");
}

} // namespace

void checkGridTooLarge(const LaunchContext &launch, Findings &findings) {
  for (const Instance &variant : launch.bounds().variants())
    for (int axis = 0; axis < 3; ++axis)
      if (!variant.launch.grid[axis].is(1))
        checkAxis(variant, axis, findings);
}

} // namespace cudalaunch
