#include "lint/model/cost/LoadedAddresses.h"

#include "lint/facts/Polynomial.h"
#include "lint/facts/Substitution.h"

namespace cudalaunch {
namespace {

using Kind = LoadedAddresses::Kind;

constexpr Uses kLoaded = kUsesLoad | kUsesData;

/// Those of a search through 16 million elements.
constexpr int64_t kSearchIterations = 24;
/// Of a search whose lanes stay together, L1 holds the first iterations' elements and the last.
constexpr int64_t kIterationsPerMiss = 4;

/// A search through so few elements stays in L1, whatever the keys are.
constexpr int64_t kSmallArray = 1 << 14;

Expr counterOf(int64_t loop) { return Expr::leaf(Op::Counter, Type::I64, loop); }

/// The bytes that the access moves in each iteration, if that is no more than a short record.
std::optional<int64_t> stepOf(const Access &access, int64_t loop) {
  const auto linear = Polynomial::of(offsetOf(access.address)).linearIn(counterOf(loop));
  const std::optional<int64_t> step = linear ? linear->first.known() : std::nullopt;
  return step > 0 && step < kSectorBytes ? step : std::nullopt;
}

bool differsByLane(const Expr &source, Execution &execution) {
  if (!source.uses(kUsesThread))
    return false;
  const Lanes &lanes =
      execution.valuesAt(source.type() == Type::Pointer ? offsetOf(source) : source, {});
  return lanes.unknown == 0 &&
         std::set(lanes.values.begin(), lanes.values.end()).size() > kWarpSize / 2;
}

bool walksLoadedRow(const Access &access, const Loop &loop, Execution &execution) {
  if (loop.hasOtherExit || !loop.test.uses(kLoaded) || !stepOf(access, loop.id))
    return false;
  // A window around the lane's own element has a loaded start too.
  const Polynomial byThread = Polynomial::of(offsetOf(access.address)).termsUsing(kUsesThread);
  return byThread.termsUsing(kLoaded) == byThread && differsByLane(access.source, execution);
}

bool halves(const Expr &value) {
  return anyNode(value, kUsesData | kUsesCounter, [](const Expr &node) {
    return (node.op() == Op::Div && node[1].is(2)) ||
           (node.op() == Op::Shr && (node[1].is(1) || node[1].uses(kUsesCounter)));
  });
}

/// An integer key that no lane loads for itself is in order already, or the same for all.
bool comparesData(const Expr &value, const Expr &place) {
  const auto isOtherKey = [](const Expr &key) {
    return key.type() != Type::Bool && !key.known() && !key.uses(kUsesData) &&
           !anyNode(key, kUsesLoad, [](const Expr &node) {
             return node.op() == Op::Load && node.uses(kUsesThread);
           });
  };
  return anyNode(value, kUsesSelect, [&](const Expr &node) {
    return node.op() == Op::Select && node[0].uses(kUsesData) &&
           !anyNode(node[0], kUsesData, [&](const Expr &test) {
             // A test of the place itself is only a bound.
             return test.type() == Type::Bool && !contains(test, place) &&
                    llvm::any_of(test.operands(), isOtherKey);
           });
  });
}

bool bisects(const Access &access, const Loop &loop) {
  bool isSteered = false, isHalved = halves(access.address);
  std::optional<int64_t> size = 0;
  for (const Recurrence &variable : loop.recurrences)
    if (contains(access.address, variable.placeholder)) {
      isSteered |= comparesData(variable.next, variable.placeholder);
      isHalved |= halves(variable.next);
      size = size && variable.initial.known() ? std::max(size, variable.initial.known())
                                              : std::nullopt;
    }
  return isSteered && isHalved && (size <= 0 || size > kSmallArray);
}

/// Floats are unknowns, so a load that differs by lane is all that shows of such a key.
bool loadsKeyBefore(const Access &access, const Kernel &kernel, Execution &execution) {
  return llvm::any_of(kernel.accesses(), [&](const Access &key) {
    return (key.order < access.order || key.context.loops == access.context.loops) &&
           key.kind == AccessKind::Load && key.space == Space::Global &&
           !key.address.uses(kUsesData) && differsByLane(key.address, execution);
  });
}

} // namespace

std::vector<LoadedAddresses> findLoadedAddresses(const Kernel &kernel, Execution &execution) {
  std::vector<LoadedAddresses> found;
  for (const Loop &loop : kernel.loops) {
    LoadedAddresses rows{Kind::Rows, loop.id}, search{Kind::Search, loop.id};
    for (const Access &access : kernel.accesses()) {
      if (access.space != Space::Global || access.kind != AccessKind::Load ||
          access.context.loops.empty() || access.context.loops.back() != loop.id ||
          !offsetOf(access.address).uses(kLoaded))
        continue;
      if (std::popcount(execution.mayHold(access.context.condition, {})) <= kWarpSize / 4)
        continue;
      if (bisects(access, loop) && loadsKeyBefore(access, kernel, execution))
        search.accesses.push_back(&access);
      else if (walksLoadedRow(access, loop, execution))
        rows.accesses.push_back(&access);
    }
    if (!search.accesses.empty() || !rows.accesses.empty())
      found.push_back(search.accesses.empty() ? rows : search);
  }
  return found;
}

std::optional<double> harmlessMicrosecondsOf(const LoadedAddresses &loaded,
                                             const BoundLaunch &launch, const LaunchCost &cost) {
  const ConcreteLaunch *concrete = cost.concrete();
  if (!concrete || !concrete->uncounted.empty())
    return std::nullopt;
  Kernel kernel = concrete->kernel;
  const bool isRows = loaded.kind == Kind::Rows;
  const Expr counter = counterOf(loaded.loop),
             iterations = Expr::constant(isRows ? kShortRow : kSearchIterations),
             lane = cast(Expr::leaf(Op::ThreadIdx, Type::U32, 0), Type::I64);
  for (Loop &loop : kernel.loops)
    if (loop.id == loaded.loop) {
      loop.continues = binary(Op::Lt, counter, iterations);
      loop.staysRolled = !isRows;
    }
  for (Access &access : kernel.accesses()) {
    const auto original = llvm::find_if(
        loaded.accesses, [&](const Access *one) { return one->order == access.order; });
    const Expr root = rootOf(access.address), entry = lane * iterations + counter;
    if (original != loaded.accesses.end())
      access.address =
          advance(root, isRows ? entry * Expr::constant(stepOf(**original, loaded.loop).value_or(0))
                               : counter * Expr::constant(kSectorBytes / kIterationsPerMiss));
    // At its worst, a gather beside them finds nothing in any cache.
    else if (access.space == Space::Global && access.address.uses(kUsesData) &&
             llvm::is_contained(access.context.loops, loaded.loop))
      access.address = advance(root, entry * Expr::constant(kLineBytes));
  }
  Workload load = concrete->workload(kernel, concrete->block, concrete->grid);
  // No two blocks share a row, and all share the array that they search.
  load.isCold = isRows;
  return load.guessesTrips ? std::nullopt
                           : std::optional(costOf(load, launch.needs(), launch.gpu()).microseconds);
}

} // namespace cudalaunch
