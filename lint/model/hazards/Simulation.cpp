#include "lint/model/hazards/Simulation.h"

#include "lint/model/hazards/Divergence.h"
#include "lint/model/hazards/Initialization.h"
#include "lint/model/hazards/LoopRun.h"
#include "lint/model/hazards/Races.h"

#include <llvm/ADT/SetVector.h>

namespace cudalaunch {
namespace {

/// After the first of these, each loop gets as few iterations as will do.
constexpr int64_t kMuchWork = 200'000, kMostWork = 6'000'000;

using BlockIndex = std::array<int64_t, 3>;

Shape gridOf(const Instance &launch, Sizes &sizes) {
  constexpr int64_t kSome = 4;
  Shape grid;
  for (int axis = 0; axis < 3; ++axis)
    if (const Expr &extent = launch.launch.grid[axis];
        extent.known() || readsIndex(launch.kernel, usesBlock(axis)))
      grid[axis] = std::clamp<int64_t>(sizes.evaluate(extent).value_or(kSome), 1,
                                       axis == 0 ? INT32_MAX : UINT16_MAX);
  return grid;
}

/// Besides the first and the last: their neighbours, and those where an index wraps around.
std::vector<BlockIndex> blocksThatMayMeet(const Moment &now) {
  constexpr size_t kMaxBlocks = 8;
  const Shape &grid = now.values.grid;
  llvm::SetVector<int64_t> distances;
  distances.insert(1);
  for (const Access &access : now.launch.kernel.accesses())
    if (access.space == Space::Global && access.kind == AccessKind::Store)
      forEachNode(offsetOf(access.address), kUsesBlock, [&](const Expr &node) {
        if ((node.op() != Op::Rem && node.op() != Op::And) ||
            node[1].uses(kUsesGeometry | kUsesCounter))
          return;
        const int64_t period =
            now.values.sizes.evaluate(node[1]).value_or(0) + (node.op() == Op::And ? 1 : 0);
        distances.insert(node[0].uses(kUsesThread) ? period / now.values.block.x : period);
      });
  std::vector<BlockIndex> blocks;
  for (const int64_t distance : distances)
    for (int axis = 0; axis < 3; ++axis)
      if (distance > 0 && distance < grid[axis] && blocks.size() < kMaxBlocks)
        blocks.emplace_back()[axis] = distance;
  return blocks;
}

class Simulation {
public:
  explicit Simulation(Moment start) : now_(std::move(start)), values_(now_.values) {}

  SimulationResult run() {
    assumeUniformConditions();
    const Schedule &schedule = now_.schedule;
    const BlockIndex last{values_.grid.x - 1, values_.grid.y - 1, values_.grid.z - 1};
    runBlock({}, true);
    if (schedule.hasRegion(Space::Global) && !schedule.ordersBlocks)
      for (const BlockIndex &block : blocksThatMayMeet(now_))
        if (block != last || !schedule.followsBlock)
          runBlock(block, false);
    if (last != BlockIndex() && schedule.followsBlock)
      runBlock(last, true);

    SimulationResult result{divergence_.finish(), !left_.empty(), values_.work > kMostWork,
                            values_.work};
    if (!now_.isOutOfStep) {
      llvm::append_range(result.hazards, races_.finish());
      llvm::append_range(result.hazards, initialization_.finish());
    }
    std::erase_if(result.hazards,
                  [&](const Hazard &hazard) { return left_.contains(hazard.array); });
    return result;
  }

private:
  /// What guards a barrier is meant to be the same for all threads.
  void assumeUniformConditions() {
    const Kernel &kernel = now_.launch.kernel;
    const auto assume = [&](const Expr &condition) {
      for (const Expr &term : conjunctsOf(condition))
        if (term.uses(kUsesData | kUsesLoad | kUsesUnknown))
          values_.assume(term);
    };
    for (const Barrier &barrier : kernel.all<Barrier>()) {
      if (barrier.scope == Scope::Warp)
        continue;
      assume(barrier.context.condition);
      for (const Loop &loop : kernel.loops)
        if (llvm::is_contained(barrier.context.loops, loop.id))
          assume(loop.continues);
    }
  }

  void runBlock(const BlockIndex &block, bool isWhole) {
    isWhole_ = isWhole;
    now_.block = block;
    now_.exited = {};
    values_.enterBlock(block);
    races_.enterBlock();
    initialization_.enterBlock();
    runSteps(now_.schedule.steps, values_.test(Expr::boolean(true)));
  }

  void runSteps(const std::vector<Step> &steps, const Condition &present) {
    for (const Step &step : steps) {
      const auto *access = std::get_if<RegionAccess>(&step.what);
      if (values_.work > kMostWork)
        return;
      if (!isWhole_ &&
          (std::holds_alternative<const Statement *>(step.what) ||
           (access && (!access->region || now_.schedule.regions[*access->region].shared))))
        continue;
      const Condition active =
          present & values_.test(access ? access->condition : step.point->context.condition);
      std::visit([&](const auto &what) { this->run(what, active); }, step.what);
    }
  }

  void run(const RegionAccess &step, const Condition &active) {
    if (step.region && active.mayHold()) {
      checkBounds(step, active);
      races_.access(step, active);
    }
    if (isWhole_)
      initialization_.access(step, active);
  }

  void checkBounds(const RegionAccess &step, const Condition &active) {
    const SharedArray *array = now_.schedule.regions[step.region.value_or(0)].shared;
    if (!array)
      return;
    const int64_t end = array->isDynamic
                            ? now_.launch.launch.sharedBytes.known().value_or(kMostSharedBytes)
                            : array->bytes;
    const auto leaves = [&](const Expr &offset, int64_t bytes, bool mustBeSure) {
      const BlockLanes &offsets = values_.of(offset);
      bool isOutside = false;
      for (size_t warp = 0; warp < values_.warps; ++warp)
        forEachLane((mustBeSure ? active.holds[warp] : active.may(warp)) & ~offsets[warp].unknown,
                    [&](int lane) {
                      const int64_t value = offsets[warp].values[lane];
                      isOutside |= value < 0 || value > bytes - step.access->bytes;
                    });
      return isOutside;
    };
    if (!leaves(step.offset, end, true) &&
        !(step.guessedColumn &&
          leaves(*step.guessedColumn, array->columns * array->elementBytes, false)))
      return;
    left_.insert(rootOf(step.access->address));
    values_.sizes.shrink(step.offset);
    for (const Expr &term : conjunctsOf(step.condition))
      if (term.uses(kUsesThread | kUsesCounter) && !term.uses(kUsesBlock))
        values_.sizes.shrink(term);
  }

  void synchronize(Scope scope, const Condition &active) {
    if (scope != Scope::Warp && (active.mayHold() || active.isGuessed()))
      return races_.synchronizeBlock();
    for (size_t warp = 0; warp < values_.warps; ++warp)
      races_.synchronizeLanes(warp, active.could(warp));
  }

  void run(const Barrier *barrier, const Condition &active) {
    synchronize(barrier->scope, active);
    if (barrier->scope == Scope::Group)
      now_.isOutOfStep |= divergence_.isPartial(active);
    else if (isWhole_ && barrier->scope == Scope::Warp)
      divergence_.warpOperation(*barrier, barrier->name, barrier->mask, barrier->source, active);
    else if (isWhole_)
      divergence_.barrier(*barrier, active);
  }

  /// CUDA promises no order in memory here, but the lanes do wait for each other.
  void run(const WarpOp *operation, const Condition &active) {
    synchronize(Scope::Warp, active);
    if (!isWhole_)
      return;
    divergence_.warpOperation(*operation, operation->name, operation->mask, operation->source,
                              active);
    initialization_.shuffle(*operation, active);
  }

  void run(const Collective *collective, const Condition &active) {
    // If that group were the whole block, it would wait for ever.
    if (now_.schedule.hasTiles && collective->name == "sync" && divergence_.isPartial(active))
      return synchronize(Scope::Warp, active);
    if (collective->scope == Scope::Block && active.mayHold() && isWhole_)
      races_.useStorage(*collective, active);
    else
      synchronize(collective->scope, active);
    now_.isOutOfStep |= maySynchronizeBlock(*collective) &&
                        (divergence_.isPartial(active) || active.unknown != Threads());
  }

  void run(const Effect *, const Condition &) { initialization_.fillAll(); }
  void run(const Statement *statement, const Condition &active) {
    if (active.mayHold())
      races_.reach(*statement, active);
  }

  void run(Exit, const Condition &active) {
    for (size_t warp = 0; warp < values_.warps; ++warp) {
      now_.exited.guessed[warp] |= active.guessed[warp] & active.holds[warp];
      now_.exited.holds[warp] |= active.holds[warp];
      now_.exited.unknown[warp] |= active.unknown[warp];
    }
  }

  void run(const Nest &nest, const Condition &active) {
    // Other blocks are run for their global accesses, and need few iterations.
    LoopRun loop(nest, values_, active, values_.work > kMuchWork || !isWhole_);
    initialization_.enterLoop(*nest.loop);
    now_.iterations.push_back(0);
    while (values_.work <= kMostWork) {
      const bool goesOn = loop.enter();
      if (loop.hasSkipped())
        skip(nest);
      if (!goesOn)
        break;
      now_.iterations.back() = loop.iteration();
      const int guessed = loop.iteration() > 0 && loop.entered().isGuessed() ? 1 : 0;
      now_.guessedIterations += guessed;
      runSteps(nest.body, loop.entered());
      now_.guessedIterations -= guessed;
      initialization_.repeatLoop(*nest.loop, loop.entered());
      loop.advance();
    }
    now_.iterations.pop_back();
    // Under another guess there are more iterations, which fill more of an array.
    if (loop.endsOnGuess())
      skipStores(nest);
    loop.leave();
  }

  void skipStores(const Nest &nest) {
    for (const Step &step : nest.body)
      if (const auto *access = std::get_if<RegionAccess>(&step.what))
        initialization_.skip(*access);
      else if (const auto *inner = std::get_if<Nest>(&step.what))
        skipStores(*inner);
      else if (std::holds_alternative<const Effect *>(step.what))
        initialization_.fillAll();
  }

  /// Whatever the iterations that are not run may do to prevent a hazard, they are taken to do.
  void skip(const Nest &nest) {
    const Condition all = values_.test(Expr::boolean(true));
    skipStores(nest);
    for (const Step &step : nest.body)
      if (const auto *inner = std::get_if<Nest>(&step.what))
        skip(*inner);
      else if (const auto *barrier = std::get_if<const Barrier *>(&step.what))
        synchronize((*barrier)->scope, all);
      else if (const auto *collective = std::get_if<const Collective *>(&step.what))
        synchronize((*collective)->scope, all);
      else if (std::holds_alternative<const WarpOp *>(step.what))
        synchronize(Scope::Warp, all);
      else if (std::holds_alternative<Exit>(step.what))
        now_.exited.unknown = all.holds;
  }

  Moment now_;
  ThreadValues &values_;
  Races races_{now_};
  Divergence divergence_{now_};
  Initialization initialization_{now_};
  /// Whether shared memory and divergence are checked in this block.
  bool isWhole_ = true;
  /// The shared arrays that an access has left.
  std::set<Expr> left_;
};

} // namespace

SimulationResult simulate(const Instance &launch, const Schedule &schedule, const Shape &block,
                          Sizes &sizes, int trial) {
  ThreadValues values(launch.kernel, block, gridOf(launch, sizes), extentsOf(launch.launch.grid),
                      sizes);
  return Simulation({launch, schedule, values, trial}).run();
}

} // namespace cudalaunch
