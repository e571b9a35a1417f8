// Another block, with the grid in step and the kernel untouched.
#include "lint/fix/Edits.h"
#include "lint/fix/Transform.h"
#include "lint/fix/Trials.h"
#include "lint/gpu/Architecture.h"
#include "lint/model/bounds/AccessRange.h"
#include "lint/model/bounds/BlockScaling.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

constexpr size_t kMaxBlocks = 3;

bool matches(const LaunchViews &views) { return views.bounds.independence().mayChange(); }

/// Where a recording shows clearly more time than the model finds, what takes the rest may hide the
/// whole gain.
void allowForUnexplainedTime(const Proposals &proposals, Candidate &candidate) {
  constexpr double kLeastExplained = 0.75;
  // An SM that holds only two blocks idles at the end of each. Only a loop's time can hide that.
  const bool drains = proposals.concrete.kernel.loops.empty() &&
                      proposals.launch.occupancy().value_or(Occupancy()).blocks <= 2 &&
                      blockOf(candidate).threads() < proposals.concrete.block.threads() &&
                      proposals.cost.hasManyWaves();
  // What DRAM loses on parts of lines grows with their distance, which the model does not count.
  const bool splitsLines = proposals.cost.now().bottleneck == Bottleneck::Dram &&
                           proposals.cost.workload().partlyUpdatedLines > 0 &&
                           blockOf(candidate).x > proposals.concrete.block.x;
  if (proposals.cost.explainedShare().value_or(1) >= kLeastExplained ||
      !candidate.predictedSpeedup || drains || splitsLines)
    return;
  candidate.speedupRange = {1, *candidate.predictedSpeedup};
  candidate.predictedSpeedup.reset();
  candidate.dependsOn = "what takes the rest of the recorded time";
}

/// A block that is longer along one axis may overrun a tile's rows, and still fit the tile.
bool keepsColumns(const Proposals &proposals, const Shape &block, const Shape &grid) {
  const Kernel &kernel = proposals.launch.sized().kernel;
  Execution now = executionOf(kernel, proposals.concrete.block, proposals.concrete.grid);
  Execution other = executionOf(kernel, block, grid);
  return llvm::all_of(kernel.columns, [&](const Column &column) {
    const auto array = std::ranges::find(kernel.sharedArrays, column.array, &SharedArray::root);
    const auto endIn = [&](Execution &execution) {
      return sureRangeOf(execution, accessOf(column)).value_or(AccessRange()).end;
    };
    return array == kernel.sharedArrays.end() ||
           endIn(other) <= std::max(array->columns, endIn(now));
  });
}

/// What the block adds to the dynamic shared memory. Nothing if that does not follow the block, or
/// would cost occupancy.
std::optional<int64_t> sharedBytesFor(const Proposals &proposals, const Shape &block,
                                      const Shape &grid) {
  const ConcreteLaunch &concrete = proposals.concrete;
  Execution now = executionOf(concrete.kernel, concrete.block, concrete.grid);
  Execution other = executionOf(concrete.kernel, block, grid);
  const std::optional<int64_t> added = addedSharedBytes(now, other);
  const auto blocksWith = [&](int64_t bytes) {
    return occupancyOf(proposals.launch.gpu().architecture, block.threads(),
                       proposals.needs.registers, proposals.needs.sharedBytes + bytes)
        .blocks;
  };
  const bool fits = added <= 0 || (proposals.needs.sharedBytes + *added <= kDefaultSharedBytes &&
                                   blocksWith(*added) == blocksWith(0));
  return fits ? added : std::nullopt;
}

/// The best few, and the best that is safe if none of those is.
void propose(Proposals &proposals) {
  // Recorded registers prove nothing of another build, but show what is worth naming.
  const std::vector<Trial> trials =
      trialsOf(proposals.concrete,
               maxThreadsOf(proposals.concrete,
                            proposals.needs.registers ? kMaxBlockThreads : proposals.safeThreads));
  bool hasSafe = false;
  for (const auto &[trial, microseconds] :
       rank(trials, proposals.safeThreads, proposals.needs, proposals.launch.gpu())) {
    // With another reason, a part of the work went uncounted under this block.
    if (trial->block == proposals.concrete.block ||
        trial->workload.unknownReason != proposals.cost.workload().unknownReason ||
        !proposals.pays(microseconds))
      continue;
    const bool isSafe = proposals.conditionFor(trial->block, false).empty();
    if (proposals.ranked.size() < kMaxBlocks || (isSafe && !hasSafe))
      proposeBlock(proposals, trial->block, trial->grid, microseconds);
    hasSafe |= isSafe;
  }
}

bool admits(const Proposals &proposals, const Candidate &candidate) {
  const Shape block = blockOf(candidate);
  return matches(proposals) && proposals.conditionFor(block, false).empty() &&
         editsForBlock(proposals.launch.configuration, proposals.concrete.block, block) ==
             candidate.edits;
}

} // namespace

void proposeBlock(Proposals &proposals, const Shape &block, const Shape &grid,
                  double microseconds) {
  std::optional<int64_t> added;
  if (proposals.concrete.unprovenFor(block) > AxisIndependence::Unproven::LacksGuard) {
    added = sharedBytesFor(proposals, block, grid);
    if (!added || !keepsColumns(proposals, block, grid))
      return;
  }
  Candidate &candidate =
      proposals.add(Candidate::Kind::Block, "block " + block.text(), block, grid, microseconds,
                    [&](const ConcreteLaunch &sized) { return proposals.timeOf(sized, block); });
  allowForUnexplainedTime(proposals, candidate);
  candidate.condition = proposals.conditionFor(block, false);
  candidate.addedSharedBytes = added;
  candidate.reordersFloats = added && combinesValues(proposals.launch.instance.kernel);
  if (added > 0)
    candidate.condition += llvm::formatv(", and it gets {0} more bytes of shared memory", *added);
  if (proposals.concrete.isProven(block))
    candidate.edits =
        editsForBlock(proposals.launch.configuration, proposals.concrete.block, block);
}

const Transform kChangeBlock{Candidate::Kind::Block, false, matches, propose, admits};

} // namespace cudalaunch
