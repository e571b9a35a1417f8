// The proof: write threadIdx as the global index less blockIdx * blockDim, in every value that the
// kernel tests, stores or hands on. If the geometry then cancels out, no block shape can show.
#include "lint/model/bounds/BlockIndependence.h"

#include "lint/facts/Substitution.h"
#include "lint/model/bounds/BlockScaling.h"
#include "lint/model/bounds/Wrapping.h"

#include <llvm/ADT/STLExtras.h>

#include <variant>

namespace cudalaunch {
namespace {

using Kind = AxisIndependence::Kind;

std::optional<Remark> cooperationIn(const Kernel &kernel) {
  if (kernel.hasCluster)
    return Remark{kernel.location, "the grid must stay a multiple of the kernel's cluster"};
  for (const Access &access : kernel.accesses()) {
    if (access.space == Space::Shared)
      return Remark{access.location, "the threads of a block share memory"};
    if (access.kind == AccessKind::Atomic && access.scope < Scope::Device)
      return Remark{access.location, "this is atomic only among some of the threads"};
  }
  for (const Operation &operation : kernel.operations)
    if (const std::string *name = cooperatesThrough(operation))
      return Remark{pointOf(operation).location, "threads work together through " + *name};
  for (const Opaque &opaque : kernel.all<Opaque>())
    return Remark{opaque.location, opaque.reason + " may depend on the block"};
  for (const Effect &effect : kernel.all<Effect>())
    if (effect.kind == op::Effect::Kind::Clock)
      return Remark{effect.location, "what the clock reads depends on the block"};
  // Which threads run at the same time changes with the block.
  for (const Operation &operation : kernel.operations)
    if (const auto *access = std::get_if<Access>(&operation);
        std::holds_alternative<Fence>(operation) || (access && access->isVolatile))
      return Remark{pointOf(operation).location, "threads may wait for each other through memory"};
  return std::nullopt;
}

/// Any one thread brings it about, or none does.
bool isUniformTrap(const Effect &effect) {
  return effect.kind == op::Effect::Kind::Trap &&
         !effect.context.condition.uses(kUsesGeometry | kUsesData | kUsesCounter);
}

/// Whether its test is an inequality that each iteration brings a fixed step nearer to failing, or
/// that holds a stride of the whole grid.
bool surelyEnds(const Loop &loop) {
  const Expr counter = Expr::leaf(Op::Counter, Type::I64, loop.id);
  return llvm::any_of(conjunctsOf(loop.continues), [&](const Expr &term) {
    const std::optional<Polynomial> difference = differenceOf(term);
    const auto line = difference ? difference->linearIn(counter) : std::nullopt;
    return line && (line->first.known() > 0 || line->first.toExpr().uses(kUsesGridDim)) &&
           !line->first.toExpr().uses(kUsesThread | kUsesData);
  });
}

class AxisProver {
public:
  AxisProver(const Kernel &kernel, int axis)
      : kernel_(kernel), axis_(axis), thread_(builtIn(Op::ThreadIdx)),
        block_(builtIn(Op::BlockIdx)), width_(builtIn(Op::BlockDim)),
        blocks_(builtIn(Op::GridDim)) {
    for (const Access &access : kernel.accesses()) {
      seen_.emplace_back(&access.location, offsetOf(access.address));
      seen_.emplace_back(&access.location, access.context.condition);
      effects_.emplace_back(&access.location, &access.context);
    }
    for (const Escape &escape : kernel.all<Escape>())
      seen_.emplace_back(&escape.location, escape.value);
    for (const Effect &effect : kernel.all<Effect>())
      if (!isUniformTrap(effect))
        effects_.emplace_back(&effect.location, &effect.context);
    // A spare thread may never get to the end of its loop.
    for (const Loop &loop : kernel.loops)
      if (loop.continues.uses(usesThread(axis) | kUsesData) && !surelyEnds(loop))
        effects_.emplace_back(&loop.point.location, &loop.point.context);
    const std::vector<int64_t> strides = strideLoops();
    std::erase_if(seen_, [&](const auto &use) {
      return !showsGeometry(use.second) && llvm::none_of(strides, [&](int64_t loop) {
        return contains(use.second, Expr::leaf(Op::Counter, Type::I64, loop));
      });
    });
  }

  /// The freedom, or what stands against it. Nothing to say about an axis that the kernel ignores.
  std::variant<AxisIndependence, Remark> prove(const Expr &grid, int64_t extent) {
    if (seen_.empty())
      return AxisIndependence();
    if (const std::vector<int64_t> loops = strideLoops(); !loops.empty())
      return proveStrided(loops);
    if (const std::optional<Remark> dependence = remainingUse(Expr::constant(0)))
      return *dependence;
    seesOnlyIndex = true;
    return proveCovered(grid, extent);
  }

  bool seesOnlyIndex = false;

private:
  Expr builtIn(Op op) const { return Expr::leaf(op, Type::U32, axis_); }
  std::string named(const char *variable) const {
    return variable + std::string(".") + "xyz"[axis_];
  }

  bool showsGeometry(const Expr &value) const {
    return value.uses(usesThread(axis_) | usesBlock(axis_)) || contains(value, width_) ||
           contains(value, blocks_);
  }

  std::vector<int64_t> strideLoops() const {
    std::vector<int64_t> loops;
    for (const Loop &loop : kernel_.loops)
      if (contains(loop.continues, blocks_) && loop.continues.uses(usesThread(axis_)))
        loops.push_back(loop.id);
    return loops;
  }

  Expr rewritten(const Expr &value, const Expr &advance) const {
    const Expr index = Expr::leaf(Op::Unknown, Type::U32, axis_);
    return Polynomial::of(
               replace(value, thread_, index - block_ * width_ - cast(advance, Type::U32)))
        .toExpr();
  }

  Remark explain(const Location &location, const Expr &left) const {
    const bool seesThread = left.uses(usesBlock(axis_)) && contains(left, width_);
    std::string message = "the kernel uses " +
                          named(contains(left, blocks_) ? "gridDim" : "blockDim") + " on its own";
    if (seesThread)
      message = "the kernel uses " + named("threadIdx") +
                " other than in blockIdx * blockDim + threadIdx, as with a hard-coded block size";
    else if (left.uses(usesBlock(axis_)))
      message = "the kernel uses " + named("blockIdx") +
                " on its own, as for a result or a seed of each block";
    return {location, message};
  }

  std::optional<Remark> remainingUse(const Expr &advance) const {
    for (const auto &[location, value] : seen_)
      if (const Expr left = rewritten(value, advance); showsGeometry(left))
        return explain(*location, left);
    return wrappedUse(advance);
  }

  /// The terms cancel in unbounded integers, and so in 32 bits. They need not where a part wraps
  /// around before it is widened.
  std::optional<Remark> wrappedUse(const Expr &advance) const {
    for (const auto &[location, value] : seen_)
      for (const Expr &part : widenedPartsOf(value))
        if (mayWrapAround(part) && showsGeometry(rewritten(part, advance)))
          return Remark{*location, "a part of the index may wrap around before it is widened"};
    return std::nullopt;
  }

  /// Each iteration of a stride loop is then one thread of an endless grid.
  std::variant<AxisIndependence, Remark> proveStrided(const std::vector<int64_t> &loops) const {
    for (const auto &[location, value] : seen_) {
      const auto cancelsIn = [&](int64_t loop) {
        const Expr iteration = Expr::leaf(Op::Counter, Type::I64, loop);
        const Expr left = rewritten(value, iteration * blocks_ * width_);
        return !showsGeometry(left) && !contains(left, iteration);
      };
      if (llvm::none_of(loops, cancelsIn))
        return explain(*location, rewritten(value, Expr::constant(0)));
    }
    const Loop &loop = *std::ranges::find(kernel_.loops, loops.front(), &Loop::id);
    // With two loops, which thread takes an element in each is no longer the same.
    if (loops.size() > 1)
      return Remark{kernel_.location, "the kernel has several stride loops"};
    if (const std::optional<Remark> wrapped =
            wrappedUse(Expr::leaf(Op::Counter, Type::I64, loop.id) * blocks_ * width_))
      return *wrapped;
    if (loop.hasOtherExit || !isUpperBound(loop.test))
      return Remark{loop.point.location,
                    "a thread may leave its stride loop before the index passes a bound"};
    // What the test itself does happens once more in each thread.
    const auto isInLoop = [&](const Context &context) {
      const std::vector<Expr> terms = conjunctsOf(context.condition);
      return llvm::is_contained(context.loops, loop.id) &&
             llvm::all_of(conjunctsOf(loop.test),
                          [&](const Expr &term) { return llvm::is_contained(terms, term); });
    };
    for (const Access &access : kernel_.accesses())
      if (access.kind != AccessKind::Load && !isInLoop(access.context))
        return Remark{access.location, "each thread writes once, outside its stride loop"};
    for (const Effect &effect : kernel_.all<Effect>())
      if (!isInLoop(effect.context) && !isUniformTrap(effect))
        return Remark{effect.location,
                      "each thread calls " + effect.name + " outside its stride loop"};
    const auto carriesValue = [](const Loop &one) {
      return llvm::any_of(one.carried, [](const CarriedVariable &variable) {
        return variable.kind != CarriedVariable::Kind::Induction;
      });
    };
    if (carriesValue(loop))
      return Remark{loop.point.location, "each thread carries a value through its stride loop"};
    // What the stride loop leaves in a variable comes back with the next pass of an outer one.
    for (const Loop &outer : kernel_.loops)
      if (llvm::is_contained(loop.point.context.loops, outer.id) &&
          (carriesValue(outer) || outer.carried.size() > 1 || outer.continues.uses(kUsesData)))
        return Remark{outer.point.location, "each thread carries a value around its stride loop"};
    return AxisIndependence{.kind = Kind::Strided, .loop = loop.id};
  }

  /// Whether the condition, once false for an index, is false for every greater one.
  bool isUpperBound(const Expr &condition) const {
    return condition.uses(usesThread(axis_)) &&
           llvm::all_of(conjunctsOf(condition), [&](const Expr &term) {
             if (!term.uses(usesThread(axis_) | kUsesCounter | kUsesData | kUsesLoad))
               return true;
             const std::optional<Polynomial> difference = differenceOf(term);
             const auto line = difference ? difference->linearIn(thread_) : std::nullopt;
             return line && line->first.known() > 0 && !term.uses(kUsesData) &&
                    !mayCompareWrapped(term);
           });
  }

  std::variant<AxisIndependence, Remark> proveCovered(const Expr &grid, int64_t extent) const {
    AxisIndependence guarded{Kind::Guarded};
    const Location *unguarded = nullptr;
    for (const auto &[location, context] : effects_) {
      const std::vector<Guard> guards = guardsIn(context->condition, axis_);
      const auto guard = llvm::find_if(guards, [&](const Guard &one) {
        return one.perBlock == Polynomial::of(width_) && one.inner == Polynomial::of(thread_) &&
               covers(grid, Polynomial(extent), one.bound);
      });
      if (guard == guards.end() && !readsOnePlace(*context))
        unguarded = location;
      else if (guard != guards.end() && !llvm::is_contained(guarded.bounds, guard->bound))
        guarded.bounds.push_back(guard->bound);
      if (guard != guards.end() && !llvm::is_contained(guarded.conditions, context->condition))
        guarded.conditions.push_back(context->condition);
    }
    if (!unguarded && !guarded.bounds.empty())
      return guarded;
    if (grid.known())
      return AxisIndependence{Kind::Exact, {Polynomial(grid.value() * extent)}};
    if (const Expr blocks = withoutCasts(grid); blocks.op() == Op::Div && blocks[1].is(extent) &&
                                                Polynomial::of(blocks[0]).constantTerm() == 0 &&
                                                guarded.bounds.empty())
      return AxisIndependence{.kind = Kind::Exact,
                              .bounds = {Polynomial::of(grid) * Polynomial(extent)},
                              .dividend = Polynomial::of(blocks[0])};
    return Remark{
        unguarded ? *unguarded : kernel_.location,
        "nothing shows that the grid covers a bound which the kernel tests its index against"};
  }

  /// Whether the context is that of a load which more threads could repeat without harm.
  bool readsOnePlace(const Context &context) const {
    return llvm::any_of(kernel_.accesses(), [&](const Access &access) {
      return &access.context == &context && access.kind == AccessKind::Load &&
             !access.address.uses(usesThread(axis_) | kUsesData) &&
             !context.condition.uses(usesThread(axis_));
    });
  }

  const Kernel &kernel_;
  int axis_;
  Expr thread_, block_, width_, blocks_;
  std::vector<std::pair<const Location *, Expr>> seen_;
  std::vector<std::pair<const Location *, const Context *>> effects_;
};

} // namespace

BlockIndependence independenceOf(const Kernel &kernel, const Dim3 &grid, const Shape &block) {
  BlockIndependence independence{.dependence = cooperationIn(kernel)};
  if (independence.dependence) {
    addScaling(kernel, independence);
    return independence;
  }
  for (int axis = 0; axis < 3; ++axis) {
    AxisProver prover(kernel, axis);
    const std::variant<AxisIndependence, Remark> outcome = prover.prove(grid[axis], block[axis]);
    if (const auto *free = std::get_if<AxisIndependence>(&outcome)) {
      independence.axes[axis] = *free;
      continue;
    }
    if (prover.seesOnlyIndex)
      independence.axes[axis].unproven = AxisIndependence::Unproven::LacksGuard;
    if (!independence.dependence)
      independence.dependence = std::get<Remark>(outcome);
  }
  if (independence.dependence)
    addScaling(kernel, independence);
  if (llvm::any_of(independence.axes,
                   [](const AxisIndependence &axis) { return axis.kind != Kind::Fixed; }))
    independence.dependence.reset();
  else if (!independence.dependence)
    independence.dependence = {kernel.location, "the kernel does not index its work by thread"};
  return independence;
}

} // namespace cudalaunch
