// Exchanges x and y in a kernel and its launch.
#include "lint/fix/Edits.h"
#include "lint/fix/Transform.h"
#include "lint/fix/Trials.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

/// Only the lanes that share a warp change, so a kernel may depend on its block, but not on its
/// warps.
bool matches(const LaunchViews &views) {
  const auto isWalkedAlongY = [](const UncoalescedAccess &uncoalesced) {
    return uncoalesced.cost.walkingAxis == 1;
  };
  const auto seesWarps = [](const Operation &operation) {
    const auto *barrier = std::get_if<Barrier>(&operation);
    return barrier ? barrier->scope != Scope::Block
                   : std::holds_alternative<Opaque>(operation) || cooperatesThrough(operation);
  };
  const Kernel &kernel = views.launch.kernel();
  return llvm::any_of(views.traffic.uncoalesced(), isWalkedAlongY) && !kernel.hasCluster &&
         llvm::none_of(kernel.operations, seesWarps);
}

void propose(Proposals &proposals) {
  const Shape &block = proposals.concrete.block;
  const ConcreteLaunch swapped = proposals.concrete.swapped();
  std::vector<Trial> trials;
  if (const std::optional<Shape> grid = swapped.gridFor(block);
      grid && swapped.isProven(block) && !proposals.bounds.independence().dependence)
    trials.push_back({block, *grid, swapped.workload(block, *grid)});
  if (swapped.grid.y <= kMaxGridExtents[1] && (trials.empty() || block.x != block.y))
    trials.push_back({swapped.block, swapped.grid, swapped.workload(swapped.block, swapped.grid)});
  const auto ranking = rank(trials, kMaxBlockThreads, proposals.needs, proposals.launch.gpu());
  if (ranking.empty() || !proposals.pays(ranking.front().second))
    return;
  const Trial *best = ranking.front().first;
  Candidate &candidate = proposals.add(
      Candidate::Kind::SwapAxes, "swapping x and y at block " + best->block.text(), best->block,
      best->grid, ranking.front().second,
      [&](const ConcreteLaunch &sized) { return proposals.timeOf(sized.swapped(), best->block); });
  candidate.condition = proposals.conditionFor(best->block, true);
  if (candidate.condition.empty() && !proposals.concrete.kernel.sharedArrays.empty())
    candidate.condition = "no code relies on the threads of a warp running in step";
  const Shape unswapped{best->block.y, best->block.x, block.z};
  const std::vector<Edit> first =
      unswapped == block ? std::vector<Edit>()
                         : editsForBlock(proposals.launch.configuration, block, unswapped);
  if (unswapped == block || !first.empty())
    candidate.edits = editsForSwap(proposals.launch.configuration, first);
}

} // namespace

const Transform kSwapAxes{Candidate::Kind::SwapAxes, true, matches, propose};

} // namespace cudalaunch
