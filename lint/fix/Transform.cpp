#include "lint/fix/Transform.h"

#include "lint/model/bounds/Dependence.h"
#include "lint/model/launch/Guards.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <numeric>

namespace cudalaunch {

Proposals::Proposals(const LaunchViews &views)
    : LaunchViews(views), concrete(*cost.concrete()), needs(launch.needs()),
      now(timeOf(cost.workload())), safeThreads(kMaxBlockThreads) {
  // Any kernel's registers fit a block of this many threads, except on two small Tegra chips.
  constexpr int64_t kAlwaysFits = 256;
  if (!launch.resources)
    safeThreads =
        std::max({kAlwaysFits * launch.gpu().architecture.registersPerBlock / kRegistersPerSm,
                  concrete.kernel.maxThreads, concrete.block.warps() * kWarpSize});
}

Candidate &Proposals::add(Candidate::Kind kind, std::string description, const Shape &block,
                          const Shape &grid, double microseconds, Retiming retime) {
  // A gain that varies by less than this does not depend on the sizes.
  constexpr double kSame = 1.05;
  Candidate candidate{kind, std::move(description), {block.x, block.y, block.z}};
  for (int axis = 0; axis < 3; ++axis)
    if ((kind == Candidate::Kind::Grid && axis == 0) ||
        launch.grid[kind == Candidate::Kind::SwapAxes && axis < 2 ? 1 - axis : axis])
      candidate.grid[axis] = grid[axis];
  if (cost.workload().unknownReason.empty() ||
      ((kind == Candidate::Kind::Block || kind == Candidate::Kind::Grid) &&
       cost.matchesRecording())) {
    double least = now / microseconds, most = least;
    for (const auto &[other, load] : cost.alternatives())
      if (const std::optional<double> time = retime(other)) {
        least = std::min(least, timeOf(load) / *time);
        most = std::max(most, timeOf(load) / *time);
      }
    if (most <= kSame * least)
      candidate.predictedSpeedup = cost.corrected(now / microseconds);
    else
      candidate.speedupRange = {cost.corrected(least), cost.corrected(most)};
    // A change that loses under other sizes goes after one that does not.
    microseconds /= std::min(least, 1.0);
  }
  return ranked.emplace_back(rankOf(block, microseconds), std::move(candidate)).second;
}

std::optional<double> Proposals::timeOf(const ConcreteLaunch &sized, const Shape &block) const {
  const std::optional<Shape> grid = sized.gridFor(block);
  return grid ? std::optional(timeOf(sized.workload(block, *grid))) : std::nullopt;
}

/// What is not proven of a launch that covers along `axis` what the old one did along `source`.
std::string Proposals::limitOn(int axis, int source, int64_t extent) const {
  const Launch &written = launch.instance.launch;
  const int64_t before = concrete.block[source];
  const AxisIndependence &free = bounds.independence().axes[source];
  if (axis == 0 || (axis == source && extent >= before))
    return "";
  const Configuration &site = launch.configuration;
  if ((!site.repeats.empty() && !written.grid[source].known()) ||
      (site.mayHaveOtherCallers && site.syntax && site.syntax->grid[source].uses(kUsesInput)))
    return llvm::formatv("grid.{0} stays within {1} for every caller", "xyz"[axis],
                         kMaxGridExtents[axis]);
  std::optional<int64_t> threads;
  if (const std::optional<int64_t> blocks = UpperBounds(written.path).of(written.grid[source]))
    threads = *blocks * before;
  if (threads && ceilDiv(*threads, extent) <= kMaxGridExtents[axis])
    return "";
  const Expr bound = free.bounds.size() == 1 ? free.bounds.front().toExpr() : Expr();
  if (free.bounds.size() == 1 &&
      UpperBounds(written.path).of(bound).value_or(INT64_MAX) <= kMaxGridExtents[axis] * extent)
    return "";
  // A bound with a part that has no name would tell the reader nothing.
  if (free.bounds.size() != 1 || llvm::is_contained(toString(bound), '?'))
    return llvm::formatv("grid.{0} stays within {1}", "xyz"[axis], kMaxGridExtents[axis]);
  return llvm::formatv("{0} is at most {1}, which keeps grid.{2} within its limit", toString(bound),
                       kMaxGridExtents[axis] * extent, "xyz"[axis]);
}

std::string Proposals::conditionFor(const Shape &block, bool isSwapped) const {
  std::vector<std::string> conditions(3);
  for (int axis = 0; axis < 3; ++axis)
    conditions[axis] = limitOn(axis, isSwapped && axis < 2 ? 1 - axis : axis, block[axis]);
  for (int axis = 0; axis < 3; ++axis)
    if (const int source = isSwapped && axis < 2 ? 1 - axis : axis;
        block[axis] != concrete.block[source])
      if (const std::optional<Polynomial> &count = bounds.independence().axes[source].dividend)
        conditions.push_back(llvm::formatv("{0} is a multiple of {1}", toString(count->toExpr()),
                                           std::lcm(block[axis], concrete.block[source])));
  if (!isSwapped && !concrete.isProven(block))
    conditions.emplace_back(
        concrete.unprovenFor(block) == AxisIndependence::Unproven::LacksGuard
            ? "each element still gets a thread and a guard stops the spare ones"
            : "the kernel works with any block, as its use of blockDim suggests");
  if (block.threads() > safeThreads)
    conditions.insert(conditions.begin(),
                      llvm::formatv("the kernel needs at most {0} registers (--ptxas tells)",
                                    launch.gpu().architecture.registersPerBlock / block.threads()));
  if (!isSwapped || block != Shape{concrete.block.y, concrete.block.x, concrete.block.z})
    conditions.push_back(conditionForRestriding(launch.instance, bounds.independence()));
  llvm::erase(conditions, "");
  return llvm::join(conditions, " and ");
}

} // namespace cudalaunch
