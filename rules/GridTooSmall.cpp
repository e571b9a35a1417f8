#include "lint/fix/Edits.h"
#include "lint/model/bounds/Coverage.h"
#include "lint/model/bounds/Witness.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

struct Diagnosis {
  Confidence confidence;
  std::string remedy;
  bool roundsDown = false;
};

bool hasCeilOfInteger(const Expr &blocks) {
  return anyNode(blocks, kUsesSize, [](const Expr &node) {
    return node.op() == Op::Ceil && withoutCasts(node[0]).type() != Type::Float;
  });
}

/// A caller that says how much a block takes has mostly chosen a divisor of its size.
bool isChosenByCaller(const Launch &launch, const Polynomial &perBlock) {
  return llvm::any_of(launch.path, [&](const Expr &condition) {
    return condition.op() == Op::Eq && withoutCasts(condition[0]).op() == Op::Input &&
           perBlock.known() > 1 && condition[1].known() == perBlock.known();
  });
}

/// Nothing when the grid and the bound are separate sizes, which a caller may well keep in step.
std::optional<Diagnosis> diagnose(const Instance &launch, int axis, const AxisCoverage &coverage) {
  const Expr &blocks = launch.launch.grid[axis];
  const Polynomial bound = Polynomial::of(coverage.bound),
                   perBlock = Polynomial::of(coverage.perBlock);
  const std::optional<Quotient> quotient = quotientOf(blocks);
  const std::optional<int64_t> lacking = (bound - Polynomial::of(blocks) * perBlock).known();
  const Polynomial dividend =
      quotient ? quotient->covered + quotient->divisor - Polynomial(1) : Polynomial();
  const auto divides = [&](const Polynomial &size) {
    return quotient && (dividend == size || quotient->covered == size);
  };
  if (hasCeilOfInteger(blocks) && divides(bound))
    return Diagnosis{Confidence::Likely,
                     "the quotient is cut off before ceil sees it, so round up in integers", true};
  if ((lacking && lacking < perBlock.known()) || (divides(bound) && quotient->divisor == perBlock))
    return Diagnosis{likelyIf(lacking || !isChosenByCaller(launch.launch, perBlock)),
                     "round the grid up", true};
  // `(n + 1) / d`, `round(n / d)` and `(n - 1) / d`. A stencil may leave its margin out on purpose.
  if (const std::optional<int64_t> added = (dividend - bound).known();
      added >= (bound.constantTerm() == 0 ? -1 : 0) && quotient && quotient->divisor == perBlock &&
      coverage.isOneEach)
    return Diagnosis{Confidence::Likely, "round the grid up"};
  for (int other = 0; other < 3; ++other) {
    const std::optional<AxisCoverage> across =
        other == axis ? std::nullopt : coverageOf(launch, other);
    if (across &&
        (divides(Polynomial::of(across->bound)) ||
         (lacking && covers(launch.launch.grid[other], perBlock, bound) &&
          covers(blocks, Polynomial::of(across->perBlock), Polynomial::of(across->bound)))))
      return Diagnosis{Confidence::Likely, llvm::formatv("the grid's {0} and {1} look swapped",
                                                         "xyz"[axis], "xyz"[other])};
  }
  // A thread that moves a vector, or several elements, is often guarded by a looser bound.

  if (divides(bound))
    return Diagnosis{
        likelyIf(coverage.isOneEach && !llvm::is_contained(toString(coverage.perBlock), '?')),
        llvm::formatv("the grid is divided by {0}, but a block takes {1}",
                      toString(quotient->divisor.toExpr()), toString(coverage.perBlock))};
  const std::vector<Expr> inGrid = symbolsOf({&blocks, 1}),
                          inBound = symbolsOf({&coverage.bound, 1});
  if (!llvm::all_of(inGrid, [&](const Expr &one) { return llvm::is_contained(inBound, one); }) ||
      !llvm::all_of(inBound, [&](const Expr &one) { return isCallersSize(one, launch.launch); }) ||
      !coverage.isOneEach)
    return std::nullopt;
  return Diagnosis{likelyIf(lacking.has_value()),
                   "size the grid from the bound, or loop with a stride of the whole grid"};
}

void offerRoundingUp(PendingFinding &pending, const LaunchContext &launch, int axis) {
  if (!launch.configuration.syntax)
    return;
  const AxisText &text = launch.configuration.syntax->gridTexts[axis];
  if (!text.dividend.text.empty() && !text.divisor.text.empty())
    pending.offer("round it up", {{text.whole, llvm::formatv("({0} + {1} - 1) / {1}",
                                                             asOperand(text.dividend.text),
                                                             asOperand(text.divisor.text))}});
}

void checkAxis(const LaunchContext &launch, const Instance &variant, int axis, Findings &findings) {
  const Launch &sizes = variant.launch;
  const std::optional<AxisCoverage> coverage = coverageOf(variant, axis);
  if (!coverage || isPartOfSeveral(sizes, *launch.configuration.kernel, *launch.configuration.unit,
                                   axis, *coverage))
    return;
  const Expr blocks = cast(sizes.grid[axis], Type::I64), step = cast(coverage->perBlock, Type::I64);
  const std::string index = llvm::formatv("the kernel's {0} index", "xyz"[axis]);
  if (coverage->isOneEach && coverage->spread.known() > 1 &&
      coverage->spread.known() < step.known()) {
    findings
        .atLaunch({Impact::Wrong}, PendingFinding::Cause::WrongGrid, sizes,
                  llvm::formatv("{0} moves by {1} for each block, but a block has {2} threads, so "
                                "the rest get none; use blockDim.{3} in the kernel",
                                index, step.value(), coverage->spread.value(), "xyz"[axis]))
        .point(*coverage->store, "these elements are skipped");
    return;
  }
  const Expr reached = blocks * step + binary(Op::Max, coverage->spread - step, Expr::constant(0));
  const Expr missed = cast(coverage->bound, Type::I64) - reached;
  // `index <= n` is missing-bounds-check's, and no sign that there are n + 1 elements.
  Polynomial count = Polynomial::of(coverage->bound);
  if (llvm::any_of(llvm::make_second_range(sizes.arguments), [&](const Expr &argument) {
        return Polynomial::of(argument) + Polynomial(1) == count;
      }))
    count = count - Polynomial(1);
  if (covers(sizes.grid[axis], Polynomial::of(step), count))
    return;
  const std::optional<Diagnosis> diagnosis = diagnose(variant, axis, *coverage);
  const auto misses = [&](const Values &values) {
    const bool wrapsAround =
        evaluate(blocks, values) != evaluate(Polynomial::of(blocks).toExpr(), values);
    return evaluate(missed, values) > 0 && evaluate(blocks, values) > 0 && !wrapsAround;
  };
  const std::optional<Values> witness =
      diagnosis ? findWitness(sizes, symbolsOf({&missed, 1}),
                              {5000, 70001, 100'000'001, 1'500'000'001}, misses)
                : std::nullopt;
  if (!witness)
    return;
  PendingFinding &pending = findings.atLaunch(
      {Impact::Wrong, diagnosis->confidence}, PendingFinding::Cause::WrongGrid, sizes,
      llvm::formatv("{0}{1} runs to {2} of {3}, so the last {4} get no thread; {5}",
                    withValues(*witness), index, evaluate(reached, *witness).value_or(0),
                    evaluate(coverage->bound, *witness).value_or(0),
                    evaluate(missed, *witness).value_or(0), diagnosis->remedy));
  pending.point(*coverage->store, "this is written for every index under the bound");
  if (diagnosis->roundsDown && coverage->guardsAll)
    offerRoundingUp(pending, launch, axis);
}

/// The one store into an array, which no other code of the kernel may complete.
const Access *onlyStoreOf(const Kernel &kernel) {
  const Access *first = nullptr;
  for (const Access &access : kernel.accesses()) {
    if (access.kind == AccessKind::Load || access.space != Space::Global)
      continue;
    if (first && access.context.condition != first->context.condition)
      return nullptr;
    first = first ? first : &access;
  }
  return first && !kernel.has<Opaque>() && rootOf(first->address).op() == Op::Param ? first
                                                                                    : nullptr;
}

/// The kernel's own guard is `index < n / k`, and each thread takes k elements.
void checkWholeGroups(const LaunchContext &launch, const Instance &variant, Findings &findings) {
  const Kernel &unbound = *launch.configuration.kernel;
  const Access *store = onlyStoreOf(unbound);
  const std::vector<Guard> guards =
      store ? guardsIn(store->context.condition, 0) : std::vector<Guard>();
  const Expr bound = guards.size() == 1 ? withoutCasts(guards.front().bound.toExpr()) : Expr();
  if ((bound.op() != Op::Div && bound.op() != Op::Shr) ||
      withoutCasts(bound[0]).op() != Op::Param || !(bound[1].known() > 0) || bound[1].value() > 16)
    return;
  const int64_t group = bound.op() == Op::Div ? bound[1].value() : int64_t{1} << bound[1].value();
  const auto argument = variant.launch.arguments.find(withoutCasts(bound[0]).value());
  const int64_t count =
      argument == variant.launch.arguments.end() ? 0 : argument->second.known().value_or(0);
  const int64_t element =
      unbound.parameters[parameterOf(rootOf(store->address).value())].element.bytes;
  const auto line =
      Polynomial::of(offsetOf(store->address)).linearIn(Expr::leaf(Op::ThreadIdx, Type::U32, 0));
  if (count % group == 0 || !line || line->first.known() != group * element ||
      store->bytes != group * element ||

      isFollowedByTail(variant.launch, *launch.configuration.unit, count - count % group, count))
    return;
  findings
      .atLaunch({Impact::Wrong}, PendingFinding::Cause::WrongGrid, variant.launch,
                llvm::formatv("the kernel counts whole groups of {0}, so the last {1} of {2} "
                              "elements get no thread; do the rest one by one",
                              group, count % group, count))
      .point(*store, "this writes only whole groups");
}

/// Without a guard, the count that the grid was divided from says how many elements there are.
void checkUnguarded(const LaunchContext &launch, const Instance &variant, int axis,
                    Findings &findings) {
  const Launch &sizes = variant.launch;
  const Access *store = onlyStoreOf(variant.kernel);
  const auto dividend = sizes.dividends.find(axis);
  if (!store || dividend == sizes.dividends.end() || !store->context.condition.is(1) ||
      sizes.hasRemainderCode[axis] || !store->address.uses(usesBlock(axis)) ||
      !store->address.uses(usesThread(axis)) || readsIndex(variant.kernel, kUsesGridDim))
    return;
  const int64_t count = dividend->second.known().value_or(0),
                threads = sizes.block[axis].known().value_or(1),
                covered = count / std::max<int64_t>(threads, 1) * threads;
  // Any other spelling of rounding up divides a number that is no count.
  const std::optional<int64_t> room = allocationOf(sizes, *store).value_or(Expr()).known();
  const bool isCount =
      count > 0 && (room ? *room % count == 0
                         : llvm::any_of(llvm::make_second_range(sizes.arguments),
                                        [&](const Expr &one) { return one.is(count); }));
  if (covered == count || covered == 0 || !isCount ||
      isFollowedByTail(sizes, *launch.configuration.unit, covered, count))
    return;
  findings
      .atLaunch({Impact::Wrong}, PendingFinding::Cause::WrongGrid, sizes,
                llvm::formatv("the grid is rounded down, so the last {0} of {1} values along {2} "
                              "get no thread; round it up, and guard the kernel",
                              count - covered, count, "xyz"[axis]))
      .point(*store, "these elements are skipped");
}

} // namespace

void checkGridTooSmall(const LaunchContext &launch, Findings &findings) {
  for (const Instance &variant : launch.bounds().variants()) {
    for (int axis = 0; axis < 3; ++axis) {
      // One thread along the axis is a warm-up, or dimension-mismatch's.
      if (variant.launch.grid[axis].is(1) && variant.launch.block[axis].is(1))
        continue;
      checkAxis(launch, variant, axis, findings);
      checkUnguarded(launch, variant, axis, findings);
    }
    if (!variant.kernel.operations.empty())
      checkWholeGroups(launch, variant, findings);
  }
}

} // namespace cudalaunch
