// Another number of blocks for a grid-stride loop.
#include "lint/fix/Edits.h"
#include "lint/fix/Transform.h"
#include "lint/model/bounds/BlockScaling.h"
#include "lint/model/bounds/Dependence.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

/// Whether the blocks share the work through a loop, and own no part of global memory besides.
bool matches(const LaunchViews &views) {
  const BoundLaunch &launch = views.launch;
  const Kernel &kernel = launch.instance.kernel;
  const Expr blocks = Expr::leaf(Op::GridDim, Type::U32, 0);
  return launch.sized().launch.grid[0].known() && !kernel.hasCluster &&
         !launch.instance.launch.isCooperativeOrClustered &&
         (!launch.isSingleBlock() || !views.bounds.independence().dependence) &&
         llvm::any_of(kernel.loops,
                      [&](const Loop &loop) { return contains(loop.continues, blocks); }) &&
         llvm::none_of(kernel.accesses(), [](const Access &access) {
           return access.address.uses(usesBlock(0)) && !access.address.uses(kUsesCounter);
         });
}

std::string conditionOf(const Proposals &proposals) {
  const BlockIndependence &independence = proposals.bounds.independence();
  return independence.axes[0].kind == AxisIndependence::Kind::Strided && !independence.dependence
             ? conditionForRestriding(proposals.launch.instance, independence)
             : "it does not matter which block takes which iteration of the stride loop";
}

/// As many blocks as fill every SM, with the block as it is.
void propose(Proposals &proposals) {
  const std::optional<Occupancy> occupancy = proposals.launch.occupancy();
  if (!occupancy)
    return;
  Shape grid = proposals.concrete.grid;
  grid.x = ceilDiv(occupancy->blocks * proposals.launch.gpu().sms, grid.y * grid.z);
  const double microseconds =
      proposals.timeOf(proposals.concrete.workload(proposals.concrete.block, grid));
  // Fewer blocks pay only where each of very many does little.
  if ((grid.x <= proposals.concrete.grid.x &&
       proposals.concrete.grid.x < LaunchCost::kManyWaves * grid.x) ||
      !proposals.pays(microseconds))
    return;
  Candidate &candidate =
      proposals.add(Candidate::Kind::Grid, "grid " + grid.text(), proposals.concrete.block, grid,
                    microseconds, [&](const ConcreteLaunch &sized) {
                      return proposals.timeOf(sized.workload(sized.block, grid));
                    });
  candidate.edits = editsForGrid(proposals.launch.configuration, grid.x);
  candidate.condition = conditionOf(proposals);
  candidate.reordersFloats = combinesValues(proposals.launch.instance.kernel);
}

bool admits(const Proposals &proposals, const Candidate &) {
  return conditionOf(proposals).empty();
}

} // namespace

const Transform kChangeGrid{Candidate::Kind::Grid, false, matches, propose, admits};

} // namespace cudalaunch
