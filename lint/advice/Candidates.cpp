#include "lint/advice/Candidates.h"

#include "lint/advice/Edits.h"
#include "lint/advice/Occupancy.h"
#include "lint/model/Reach.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace cudalaunch {
namespace {

using Kind = Candidate::Kind;
using Free = AxisFreedom::Kind;

constexpr size_t kMaxBlocks = 3;
/// Any kernel's registers fit a block of this many threads, except on two small Tegra chips.
constexpr int64_t kAlwaysFits = 256;

/// Whether the blocks share the work through a loop, and own no part of global memory besides.
bool stridesOverGrid(const Subject &launch) {
  const Kernel &kernel = launch.instance.kernel;
  const Expr blocks = Expr::leaf(Op::GridDim, Type::U32, 0);
  return !launch.instance.launch.isSpecial && (!launch.isSingleBlock() || !launch.freedom().tie) &&
         llvm::any_of(kernel.loops,
                      [&](const Loop &loop) { return contains(loop.continues, blocks); }) &&
         llvm::none_of(kernel.accesses, [](const Access &access) {
           return access.address.uses(usesBlock(0)) && !access.address.uses(kUsesCounter);
         });
}

class Proposer {
public:
  explicit Proposer(const Subject &launch)
      : launch_(launch), problem_(*launch.problem()), needs_(launch.needs()),
        now_(costOf(launch.workload(), needs_, launch.gpu()).microseconds) {
    const int64_t fitting =
        kAlwaysFits * launch.gpu().architecture.registersPerBlock / kRegistersPerSm;
    const int64_t bound = problem_.kernel.maxThreads;
    safeThreads_ = needs_.registers
                       ? kMaxBlockThreads
                       : std::max({fitting, bound, problem_.block.warps() * kWarpSize});
    maxThreads_ = maxThreadsOf(problem_.kernel, safeThreads_);
  }

  std::vector<Candidate> run() {
    if (!std::isfinite(now_))
      return {};
    if (!launch_.freedom().tie)
      proposeBlocks();
    proposeGrid();
    proposeSwap();
    for (const SharedArray &array : problem_.kernel.sharedArrays)
      proposePadding(array);
    applyMeasurements();
    // Measured ones come first. The order within a kind already prefers the usual shapes.
    std::ranges::stable_sort(ranked_, {}, [](const auto &entry) {
      return std::pair(-entry.second.measuredSpeedup.value_or(0), entry.first);
    });
    return {llvm::make_second_range(ranked_).begin(), llvm::make_second_range(ranked_).end()};
  }

  bool admits(const Candidate &candidate) const {
    const Shape block = blockOf(candidate);
    if (candidate.kind == Kind::Grid)
      return launch_.freedom().axes[0].kind == Free::Strided && !launch_.freedom().tie;
    if (candidate.kind == Kind::Block)
      return !launch_.freedom().tie && conditionFor(block, false).empty() &&
             editsForBlock(launch_.configuration, problem_.block, block) == candidate.edits;
    return llvm::any_of(launch_.candidates(), [&](const Candidate &own) {
      return own.edits == candidate.edits && own.condition.empty();
    });
  }

private:
  bool isSure() const { return launch_.workload().doubt.empty(); }

  Candidate &add(Kind kind, std::string description, const Shape &block, const Shape &grid,
                 double microseconds) {
    Candidate candidate{kind, std::move(description), {block.x, block.y, block.z}};
    for (int axis = 0; axis < 3; ++axis)
      if (launch_.grid[kind == Kind::SwapAxes && axis < 2 ? 1 - axis : axis])
        candidate.grid[axis] = grid[axis];
    if (isSure())
      candidate.predictedSpeedup = now_ / microseconds;
    return ranked_.emplace_back(rankOf(block, microseconds), std::move(candidate)).second;
  }

  bool pays(double microseconds) const { return now_ / microseconds >= kMinAdvisedSpeedup; }

  /// What is not proven of a launch that covers along `axis` what the old one did along `source`.
  std::string limitOn(int axis, int source, int64_t extent) const {
    const Launch &launch = launch_.instance.launch;
    const int64_t before = problem_.block[source];
    const AxisFreedom &free = launch_.freedom().axes[source];
    if (axis == 0 || (axis == source && extent >= before))
      return "";
    const Configuration &site = launch_.configuration;
    if ((!site.repeats.empty() && !launch.grid[source].known()) ||
        (site.mayHaveOtherCallers && site.spelling && site.spelling->grid[source].uses(kUsesInput)))
      return llvm::formatv("grid.{0} stays within {1} for every caller", "xyz"[axis],
                           kMaxGridExtents[axis]);
    std::optional<int64_t> threads;
    if (const std::optional<int64_t> blocks = UpperBounds(launch.path).of(launch.grid[source]))
      threads = *blocks * before;
    if (threads && ceilDiv(*threads, extent) <= kMaxGridExtents[axis])
      return "";
    if (free.bounds.size() != 1)
      return llvm::formatv("grid.{0} stays within {1}", "xyz"[axis], kMaxGridExtents[axis]);
    const Expr bound = free.bounds.front().toExpr();
    if (UpperBounds(launch.path).of(bound).value_or(INT64_MAX) <= kMaxGridExtents[axis] * extent)
      return "";
    return llvm::formatv("{0} is at most {1}, which keeps grid.{2} within its limit",
                         toString(bound), kMaxGridExtents[axis] * extent, "xyz"[axis]);
  }

  std::string conditionFor(const Shape &block, bool isSwapped) const {
    std::vector<std::string> conditions(3);
    for (int axis = 0; axis < 3; ++axis)
      conditions[axis] = limitOn(axis, isSwapped && axis < 2 ? 1 - axis : axis, block[axis]);
    if (block.threads() > safeThreads_)
      conditions.insert(
          conditions.begin(),
          llvm::formatv("the kernel needs at most {0} registers (--ptxas tells)",
                        launch_.gpu().architecture.registersPerBlock / block.threads()));
    llvm::erase(conditions, "");
    return llvm::join(conditions, " and ");
  }

  Candidate &addBlock(const Shape &block, const Shape &grid, double microseconds) {
    Candidate &candidate = add(Kind::Block, "block " + block.text(), block, grid, microseconds);
    candidate.condition = conditionFor(block, false);
    candidate.edits = editsForBlock(launch_.configuration, problem_.block, block);
    return candidate;
  }

  /// The best few, and the best that is safe if none of those is.
  void proposeBlocks() {
    const std::vector<Trial> trials = trialsOf(problem_, maxThreads_);
    bool hasSafe = false;
    for (const auto &[trial, microseconds] : rank(trials, safeThreads_, needs_, launch_.gpu())) {
      if (trial->block == problem_.block || !pays(microseconds))
        continue;
      const bool isSafe = conditionFor(trial->block, false).empty();
      if (ranked_.size() < kMaxBlocks || (isSafe && !hasSafe))
        addBlock(trial->block, trial->grid, microseconds);
      hasSafe |= isSafe;
    }
  }

  /// Enough blocks for a stride loop to fill every SM, with the block as it is.
  void proposeGrid() {
    const std::optional<Occupancy> occupancy = launch_.occupancy();
    if (!stridesOverGrid(launch_) || !launch_.grid[0] || !occupancy)
      return;
    Shape grid = problem_.grid;
    grid.x = ceilDiv(occupancy->blocks * launch_.gpu().sms, grid.y * grid.z);
    const double microseconds =
        costOf(problem_.workload(problem_.block, grid), needs_, launch_.gpu()).microseconds;
    if (grid.x <= problem_.grid.x || !pays(microseconds))
      return;
    Candidate &candidate =
        add(Kind::Grid, "grid " + grid.text(), problem_.block, grid, microseconds);
    candidate.edits = editsForGrid(launch_.configuration, grid.x);
    if (launch_.freedom().axes[0].kind != Free::Strided)
      candidate.condition = "it does not matter which block takes which round of the stride loop";
  }

  /// Only the lanes that share a warp change, so this suits tied kernels too, unless warps matter.
  void proposeSwap() {
    const Shape &block = problem_.block;
    const auto isWalkedAlongY = [](const Costly<Waste> &waste) {
      return waste.cost.walkingAxis == 1;
    };
    const auto seesWarps = [](const Event &event) {
      return event.kind == Event::Kind::Opaque ||
             (event.kind == Event::Kind::Cooperate && event.name != "__syncthreads");
    };
    if (llvm::none_of(launch_.wastes(), isWalkedAlongY) ||
        llvm::any_of(launch_.instance.kernel.events, seesWarps))
      return;
    const Problem swapped = problem_.swapped();
    std::vector<Trial> trials;
    if (const std::optional<Shape> grid = swapped.gridFor(block); grid && !launch_.freedom().tie)
      trials.push_back({block, *grid, swapped.workload(block, *grid)});
    if (swapped.grid.y <= kMaxGridExtents[1] && (trials.empty() || block.x != block.y))
      trials.push_back(
          {swapped.block, swapped.grid, swapped.workload(swapped.block, swapped.grid)});
    const auto ranking = rank(trials, kMaxBlockThreads, needs_, launch_.gpu());
    if (ranking.empty() || !pays(ranking.front().second))
      return;
    const auto &[best, microseconds] = ranking.front();
    Candidate &candidate = add(Kind::SwapAxes, "swapping x and y at block " + best->block.text(),
                               best->block, best->grid, microseconds);
    candidate.condition = conditionFor(best->block, true);
    if (candidate.condition.empty() && !problem_.kernel.sharedArrays.empty())
      candidate.condition = "no code relies on the threads of a warp running in step";
    const Shape unswapped{best->block.y, best->block.x, block.z};
    const std::vector<Edit> first = unswapped == block
                                        ? std::vector<Edit>()
                                        : editsForBlock(launch_.configuration, block, unswapped);
    if (unswapped == block || !first.empty())
      candidate.edits = editsForSwap(launch_.configuration, first);
  }

  /// Whether every last index is within its row: one that runs on would land elsewhere when padded.
  bool staysInRows(const SharedArray &array) const {
    Execution execution(launch_.instance.kernel, {problem_.block, launch_.grid},
                        Guesses::Kind::Aligned);
    return llvm::all_of(launch_.instance.kernel.events, [&](const Event &event) {
      if (event.kind != Event::Kind::Column || event.detail != array.root)
        return true;
      const std::optional<Reach> reach =
          widestReachOf(execution, {.location = {},
                                    .calls = {},
                                    .address = advance(array.root, event.value),
                                    .bytes = 1,
                                    .context = event.context});
      return reach && reach->begin >= 0 && reach->end <= array.columns;
    });
  }

  void proposePadding(const SharedArray &array) {
    const auto isInArray = [&](const Costly<Conflict> &conflict) {
      return rootOf(conflict.access->address) == array.root;
    };
    if (array.columns == 0 || array.elementBytes == 0 ||
        llvm::none_of(launch_.conflicts(), isInArray))
      return;
    std::optional<std::pair<double, int64_t>> best;
    for (const int64_t words : {1, 2, 4}) {
      const int64_t padding = words * ceilDiv(4, array.elementBytes);
      BlockNeeds needs = needs_;
      needs.sharedBytes += array.bytes / array.columns * padding;
      const Workload workload = problem_.padded(array, padding * array.elementBytes)
                                    .workload(problem_.block, problem_.grid);
      const double microseconds = costOf(workload, needs, launch_.gpu()).microseconds;
      if (needs.sharedBytes <= kDefaultSharedBytes && (!best || microseconds < 0.99 * best->first))
        best = {microseconds, padding};
    }
    if (!best || !pays(best->first))
      return;
    const auto [microseconds, padding] = *best;
    Candidate &candidate =
        add(Kind::PadTile,
            llvm::formatv("padding the rows of '{0}' to {1}", array.name, array.columns + padding),
            problem_.block, problem_.grid, microseconds);
    candidate.array = array.root;
    if (array.columnsText.text.empty())
      candidate.condition = "every pointer into the array follows the new row length";
    else if (!staysInRows(array))
      candidate.condition = "no index runs past the end of a row";
    else if (launch_.configuration.sharesKernel)
      candidate.condition = "the kernel's other launches have room for the larger array";
    if (!array.columnsText.text.empty() && !llvm::is_contained(array.columnsText.text, '\n'))
      candidate.edits = {{array.columnsText,
                          llvm::formatv("{0} + {1}", asOperand(array.columnsText.text), padding)}};
  }

  /// A measured time replaces the prediction, and one for a block that was not proposed adds it.
  void applyMeasurements() {
    for (const Measurement &measured : launch_.measurements) {
      const auto isIt = [&](const auto &entry) {
        return entry.second.kind == measured.kind && entry.second.block == measured.block &&
               (measured.kind != Kind::Grid || entry.second.grid[0] == measured.blocks);
      };
      if (measured.speedup < kMinAdvisedSpeedup) {
        std::erase_if(ranked_, isIt);
        continue;
      }
      const Shape block = blockOf(measured);
      const std::optional<Shape> grid = measured.kind == Kind::Block && !launch_.freedom().tie
                                            ? problem_.gridFor(block)
                                            : std::nullopt;
      // That it ran shows that its registers fit.
      safeThreads_ = std::max(safeThreads_, block.threads());
      if (grid) {
        std::erase_if(ranked_, isIt);
        addBlock(block, *grid,
                 costOf(problem_.workload(block, *grid), needs_, launch_.gpu()).microseconds);
      }
      if (const auto found = llvm::find_if(ranked_, isIt); found != ranked_.end())
        found->second.measuredSpeedup = measured.speedup;
    }
  }

  const Subject &launch_;
  const Problem &problem_;
  BlockNeeds needs_;
  double now_;
  int64_t safeThreads_ = 0, maxThreads_ = 0;
  std::vector<std::pair<double, Candidate>> ranked_;
};

} // namespace

int64_t maxThreadsOf(const Kernel &kernel, int64_t safeThreads) {
  // A kernel of a few lines hardly needs many registers, so a larger block is worth naming.
  constexpr size_t kFewAccesses = 8;
  const bool isSmall = kernel.accesses.size() <= kFewAccesses && kernel.loops.empty();
  return kernel.maxThreads > 0 ? kernel.maxThreads
                               : std::max<int64_t>(safeThreads, isSmall ? 512 : 0);
}

std::vector<Trial> trialsOf(const Problem &problem, int64_t maxThreads) {
  const auto extentsAlong = [&](int axis) {
    std::set<int64_t> extents{problem.block[axis]};
    for (int64_t extent = 1; extent <= std::min<int64_t>(kMaxBlockExtents[axis], 512); extent *= 2)
      if (axis < 2 || extent < problem.block.z)
        extents.insert(extent);
    return extents;
  };
  std::vector<Trial> trials;
  for (const int64_t z : extentsAlong(2)) {
    for (const int64_t y : extentsAlong(1)) {
      for (const int64_t x : extentsAlong(0)) {
        const Shape block{x, y, z};
        const int64_t threads = block.threads();
        // Blocks under 128 threads pay only where they spread a small grid over more SMs.
        constexpr int64_t kSmallLaunch = 1 << 19;
        const bool isSmallLaunch = problem.grid.threads() < kSmallLaunch / problem.block.threads();
        if (threads % kWarpSize != 0 || threads > std::min<int64_t>(maxThreads, 512) ||
            threads < (isSmallLaunch || maxThreads < 128 ? kWarpSize : 128))
          continue;
        if (const std::optional<Shape> grid = problem.gridFor(block))
          trials.push_back({block, *grid, problem.workload(block, *grid)});
      }
    }
  }
  return trials;
}

std::vector<std::pair<const Trial *, double>> rank(const std::vector<Trial> &trials,
                                                   int64_t safeThreads, const BlockNeeds &needs,
                                                   const Gpu &gpu) {
  constexpr double kClearlyBetter = 1.15;
  std::vector<std::pair<const Trial *, double>> ranking;
  double bestSafe = HUGE_VAL;
  for (const Trial &trial : trials) {
    ranking.emplace_back(&trial, costOf(trial.workload, needs, gpu).microseconds);
    if (trial.block.threads() <= safeThreads)
      bestSafe = std::min(bestSafe, ranking.back().second);
  }
  std::erase_if(ranking, [&](const auto &entry) {
    return !std::isfinite(entry.second) ||
           (entry.first->block.threads() > safeThreads && entry.second * kClearlyBetter > bestSafe);
  });
  std::ranges::stable_sort(
      ranking, {}, [](const auto &entry) { return rankOf(entry.first->block, entry.second); });
  return ranking;
}

bool admits(const Subject &launch, const Candidate &candidate) {
  return launch.problem() && Proposer(launch).admits(candidate);
}

std::vector<Candidate> candidatesOf(const Subject &launch) {
  const bool hasOtherChange = !launch.wastes().empty() || !launch.conflicts().empty() ||
                              (launch.grid[0] && stridesOverGrid(launch));
  if ((launch.freedom().tie && !hasOtherChange) || !launch.problem())
    return {};
  return Proposer(launch).run();
}

} // namespace cudalaunch
