#include "lint/model/bounds/Overrun.h"
#include "lint/model/launch/Guards.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// A neighbour further off than this is some other layout.
constexpr int64_t kMaxNeighbour = 8;
/// In elements.
constexpr int64_t kMaxPadding = 1024;

/// The number of items that the grid was rounded up from.
std::optional<Expr> countOf(const Launch &launch, int axis) {
  if (const auto found = launch.counts.find(axis); found != launch.counts.end())
    return found->second;
  const std::optional<Quotient> quotient = quotientOf(launch.grid[axis]);
  if (!quotient || quotient->divisor != Polynomial::of(launch.block[axis]) ||
      quotient->covered.constantTerm() < 0)
    return std::nullopt;
  return (quotient->covered - Polynomial(quotient->covered.constantTerm())).toExpr();
}

/// The bytes from one thread's address to the next, if it follows the global index and nothing
/// else.
std::optional<Polynomial> stepAlong(const Access &access, const Launch &launch, int axis) {
  const Polynomial offset = Polynomial::of(offsetOf(access.address));
  const auto byThread = offset.linearIn(Expr::leaf(Op::ThreadIdx, Type::U32, axis));
  const auto byBlock = offset.linearIn(Expr::leaf(Op::BlockIdx, Type::U32, axis));
  if (!byThread || !byBlock || byThread->first.terms().empty())
    return std::nullopt;
  for (const Expr &width : {Expr::leaf(Op::BlockDim, Type::U32, axis), launch.block[axis]})
    if (byBlock->first == byThread->first * Polynomial::of(width))
      return byThread->first;
  return std::nullopt;
}

/// `x < w || y < h`, or a return on `x >= w && y >= h`, and no other test of the axis.
bool isEitherGuarded(const Access &access, int axis, const Expr &count) {
  std::vector<Expr> terms = conjunctsOf(access.context.condition);
  std::erase_if(terms, [&](const Expr &term) { return !term.uses(usesBlock(axis)); });
  const std::vector<Expr> stops = terms.size() == 1 ? conjunctsOf(negation(terms.front())) : terms;
  const auto isOnAxis = [&](const Expr &stop) {
    const std::vector<Guard> guards = guardsIn(negation(stop), axis);
    return guards.size() == 1 && guards.front().bound == Polynomial::of(count);
  };
  const auto isAcross = [&](const Expr &stop) {
    return !guardsIn(negation(stop), (axis + 1) % 3).empty() ||
           !guardsIn(negation(stop), (axis + 2) % 3).empty();
  };
  return terms.size() == 1 && llvm::any_of(stops, isOnAxis) && llvm::any_of(stops, isAcross);
}

class Checker {
public:
  Checker(const Instance &variant, Findings &findings)
      : variant_(variant), launch_(variant.launch), findings_(findings),
        counts_{countOf(launch_, 0), countOf(launch_, 1), countOf(launch_, 2)} {}

  void check(const Access &access) {
    if (checkLastGroup(access) || allocationOf(launch_, access))
      return;
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<Expr> &count = counts_[axis];
      if (!count || !access.address.uses(usesThread(axis)) || !access.address.uses(usesBlock(axis)))
        continue;
      const std::optional<Polynomial> step = stepAlong(access, launch_, axis);
      if (step && isEitherGuarded(access, axis, *count) && spareThreads(axis, *count))
        report(Confidence::Likely, access,
               "the guard stops only the threads that are past the end on every axis, so this "
               "runs over the edges; one axis out of range must be enough");
      else if (step && access.context.condition.uses(usesBlock(axis)))
        checkEdges(access, axis, *count, *step);
      else if (step && !access.context.condition.uses(usesThread(axis)))
        checkUnguarded(access, axis, *count);
    }
  }

  void check(const Access &access, const Overrun &overrun) {
    const bool isGuarded = access.context.condition.uses(kUsesBlock);
    const bool isOffByLittle = overrun.range.end - overrun.size <= kMaxNeighbour * access.bytes;
    const Confidence confidence =
        overrun.isCertain()
            ? Confidence::Certain
            : likelyIf(overrun.needsData || (overrun.isInForm && isGuarded && isOffByLittle &&
                                             overrun.range.begin >= 0));
    report(confidence, access,
           llvm::formatv("{0}this {1} leaves its allocation: it reaches {2}; {3}",
                         withValues(overrun.witness), nameOf(access.kind), overrun.text(),
                         isGuarded ? "tighten the guard" : "test the index against the size"));
  }

private:
  void report(Confidence confidence, const Access &access, std::string message) {
    if (mayExitBefore(variant_.kernel, access))
      confidence = Confidence::Possible;
    findings_.inKernel({Impact::Fatal, confidence}, access.location, launch_, std::move(message))
        .point(access);
  }

  /// `if (i < n)` before a vector at `i`, or before the elements that follow it.
  bool checkLastGroup(const Access &access) {
    const Expr root = rootOf(access.address);
    const int64_t element =
        root.op() == Op::Param ? variant_.kernel.parameters[parameterOf(root.value())].element.bytes
                               : 0;
    const std::vector<Guard> guards = element > 0 && launch_.block[0].known()
                                          ? guardsIn(access.context.condition, 0)
                                          : std::vector<Guard>();
    if (guards.size() != 1 || !guards.front().bound.known() ||
        llvm::none_of(llvm::make_second_range(launch_.arguments),
                      [&](const Expr &one) { return one.known() == guards.front().bound.known(); }))
      return false;
    const auto &[perBlock, inner, bound] = guards.front();
    const auto line = inner.linearIn(Expr::leaf(Op::ThreadIdx, Type::U32, 0));
    const Polynomial index =
        perBlock * Polynomial::of(Expr::leaf(Op::BlockIdx, Type::U32, 0)) + inner;
    const std::optional<int64_t> shift =
        (Polynomial::of(offsetOf(access.address)) - index * Polynomial(element)).known();
    const int64_t group = line ? line->first.known().value_or(0) : 0, count = bound.constantTerm();
    if (group < 2 || count > INT32_MAX || !shift || *shift < 0 ||
        *shift + access.bytes > group * element)
      return false;
    const std::optional<AccessRange> range = sureRangeWith(variant_, access, {});
    const std::optional<int64_t> room = allocationOf(launch_, access).value_or(Expr()).known();
    // An overrun of the allocation is told as that, and a little room is padding for this.
    if (!range || range->end <= count * element ||
        (room && *room < (count + kMaxPadding) * element))
      return false;
    report(likelyIf(access.kind != AccessKind::Load && (room || !isFromUnknownCode(access))),
           access,
           llvm::formatv("the guard tests only the first of a thread's {0} elements, so this {1} "
                         "reaches {2} past the {3} items; "
                         "test the last, and do the rest one by one",
                         group, nameOf(access.kind), ceilDiv(range->end, element) - count, count));
    return true;
  }

  /// Sizes under which the launch has more threads than items, and how many more.
  std::optional<std::pair<Values, int64_t>> spareThreads(int axis, const Expr &count) const {
    const Expr spare = cast(launch_.grid[axis], Type::I64) * cast(launch_.block[axis], Type::I64) -
                       cast(count, Type::I64);
    const std::optional<Values> witness =
        findWitness(launch_, symbolsOf({&spare, 1}), {},
                    [&](const Values &values) { return evaluate(spare, values) > 0; });
    return witness ? std::optional(std::pair(*witness, *evaluate(spare, *witness))) : std::nullopt;
  }

  void checkUnguarded(const Access &access, int axis, const Expr &count) {
    const auto found = spareThreads(axis, count);
    if (!found)
      return;
    const auto &[witness, spare] = *found;
    report(likelyIf(witness.empty() && !access.context.condition.uses(kUsesData) &&
                    !isFromUnknownCode(access)),
           access,
           llvm::formatv(
               "the grid is rounded up and nothing guards this {0}: {1}the last {2} "
               "threads along {3} are past the {4} items; test the index against their number",
               nameOf(access.kind), withValues(witness), spare, "xyz"[axis],
               evaluate(count, witness).value_or(0)));
  }

  /// A guard that lets one thread too many pass, or a neighbour of the first or last element.
  void checkEdges(const Access &access, int axis, const Expr &count, const Polynomial &step) {
    const std::vector<Guard> guards = guardsIn(access.context.condition, axis);
    const int64_t shift = Polynomial::of(offsetOf(access.address)).constantTerm();
    if (guards.size() != 1)
      return;
    const std::optional<int64_t> excess = (guards.front().bound - Polynomial::of(count)).known();
    const bool isPlain =
        guards.front().inner == Polynomial::of(Expr::leaf(Op::ThreadIdx, Type::U32, axis));
    if (excess == 1 && isPlain && shift == 0 && isPassed(count)) {
      report(likelyIf(!isFromUnknownCode(access)), access,
             llvm::formatv(
                 "the guard lets the index be {0} itself, one past the last item; test with <",
                 toString(count)));
      return;
    }
    // Offsets, as of a sparse matrix's rows, have one entry more than there are items.
    if (step.known() != access.bytes || shift == 0 ||
        std::abs(shift) > kMaxNeighbour * access.bytes ||
        (shift == access.bytes && holdsIntegers(access)))
      return;
    const Expr size = cast(count, Type::I64) * Expr::constant(access.bytes);
    for (const Values &values :
         everydayValues(launch_, symbolsOfRange(variant_, access, size), 1)) {
      const std::optional<AccessRange> range = sureRangeWith(variant_, access, values);
      const std::optional<int64_t> bytes = evaluate(size, values);
      if (range && bytes &&
          (range->begin < 0 ||
           (range->end > *bytes && range->end <= *bytes + shift && isPassed(count))))
        report(Confidence::Possible, access,
               llvm::formatv("the {0} thread's neighbour lies outside the array, unless it has a "
                             "margin; guard the edge",
                             range->begin < 0 ? "first" : "last"));
    }
  }

  /// Whether the array was made on the way to the launch, by code that the walk did not follow or
  /// at an offset. It may then well have room for the spare threads.
  bool isFromUnknownCode(const Access &access) const {
    const Expr root = rootOf(access.address);
    const auto found =
        root.op() == Op::Param ? launch_.arguments.find(root.value()) : launch_.arguments.end();
    return found == launch_.arguments.end() || rootOf(found->second).op() != Op::Input;
  }

  bool isPassed(const Expr &count) const {
    return llvm::any_of(llvm::make_second_range(launch_.arguments),
                        [&](const Expr &argument) {
                          return argument.type() != Type::Pointer &&
                                 Polynomial::of(argument) == Polynomial::of(count);
                        }) ||
           count.known();
  }

  bool holdsIntegers(const Access &access) const {
    const Expr root = rootOf(access.address);
    return root.op() != Op::Param ||
           variant_.kernel.parameters[parameterOf(root.value())].element.kind !=
               Parameter::Kind::Float;
  }

  const Instance &variant_;
  const Launch &launch_;
  Findings &findings_;
  std::array<std::optional<Expr>, 3> counts_;
};

} // namespace

void checkMissingBoundsCheck(const LaunchContext &launch, Findings &findings) {
  for (const Instance &variant : launch.bounds().variants()) {
    const size_t before = findings.entries().size();
    Checker checker(variant, findings);
    const std::vector<AllocationOverrun> &overruns = launch.bounds().overrunsOf(variant);
    for (const AllocationOverrun &found : overruns)
      if (llvm::none_of(overruns, [&](const AllocationOverrun &other) {
            return other.blamesAllocation &&
                   rootOf(other.access->address) == rootOf(found.access->address);
          }))
        checker.check(*found.access, found.overrun);
    std::set<std::tuple<Expr, Expr, int>> seen;
    for (const Access &access : variant.kernel.accesses())
      if (access.space == Space::Global && !access.address.uses(kUsesData | kUsesLoad) &&
          seen.emplace(access.address, access.context.condition, access.location.line).second)
        checker.check(access);
    findings.fold(before, "this access too");
  }
}

} // namespace cudalaunch
