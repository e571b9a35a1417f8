// A way to change a launch or its kernel. To add one: its file here, and a line in LaunchFixes.cpp.
#pragma once

#include "lint/model/cost/LaunchCost.h"
#include "lint/model/warp/LaunchTraffic.h"
#include "lint/report/Report.h"

namespace cudalaunch {

/// The least gain that is worth advising.
constexpr double kMinAdvisedSpeedup = 1.03;

/// The least share of the threads that is taken to pass a test of their data.
constexpr double kFewPass = 1.0 / 16;

/// The views of one launch that a transform reads.
struct LaunchViews {
  const BoundLaunch &launch;
  const LaunchTraffic &traffic;
  const LaunchBounds &bounds;
  const LaunchCost &cost;
  /// Visits each configuration of each launch of the kernel, and of its template's other instances.
  using Visitor = llvm::function_ref<void(const Configuration &)>;
  using KernelLaunches = std::function<void(Visitor)>;
  KernelLaunches launchesOfKernel = {};

  void forEachLaunchOfKernel(Visitor visit) const {
    launchesOfKernel ? launchesOfKernel(visit) : visit(launch.configuration);
  }
};

/// Collects the candidates for a launch whose work can be counted.
class Proposals : public LaunchViews {
public:
  explicit Proposals(const LaunchViews &views);

  const ConcreteLaunch &concrete;
  const BlockNeeds needs;
  /// The time of the launch as it stands.
  const double now;
  /// The largest block that surely finds enough registers.
  int64_t safeThreads;
  /// Each with its rank.
  std::vector<std::pair<double, Candidate>> ranked;
  /// For a loop or an access: why no rewrite would keep the result.
  std::map<Location, std::string> refusals;

  double timeOf(const Workload &workload) const {
    return costOf(workload, needs, launch.gpu()).microseconds;
  }
  bool pays(double microseconds) const { return now / microseconds >= kMinAdvisedSpeedup; }
  /// The time of a change under other sizes. Nothing if it cannot be made there.
  using Retiming = llvm::function_ref<std::optional<double>(const ConcreteLaunch &)>;
  Candidate &add(Candidate::Kind kind, std::string description, const Shape &block,
                 const Shape &grid, double microseconds, Retiming retime);
  /// For a change of the block alone.
  std::optional<double> timeOf(const ConcreteLaunch &sized, const Shape &block) const;
  /// What is not proven of a launch with this block: the limits that it must keep, and the
  /// independence of iterations that other threads take.
  std::string conditionFor(const Shape &block, bool isSwapped) const;

private:
  std::string limitOn(int axis, int source, int64_t extent) const;
};

struct Transform {
  Candidate::Kind kind;
  bool editsKernel;
  /// A quick test, made before the launch's work is counted.
  bool (*matches)(const LaunchViews &);
  /// Adds the candidates that pay, each with its prediction, its unproven condition and its edits.
  void (*propose)(Proposals &);
  /// Whether what another configuration of the site proposes is safe for this one too. Without it,
  /// this one must propose the same.
  bool (*admits)(const Proposals &, const Candidate &) = nullptr;
};

extern const Transform kChangeBlock, kChangeGrid, kSwapAxes, kPadTile, kRewriteKernel,
    kSinglePrecision;

/// Proposes one block, for which the launch must have a grid.
void proposeBlock(Proposals &proposals, const Shape &block, const Shape &grid, double microseconds);

/// Of a candidate or a measurement.
Shape blockOf(const auto &change) { return {change.block[0], change.block[1], change.block[2]}; }

} // namespace cudalaunch
