#include "lint/model/bounds/Coverage.h"
#include "lint/model/bounds/Witness.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

const Access *firstStore(const Kernel &kernel, Uses mask) {
  for (const Access &access : kernel.accesses())
    if (access.kind != AccessKind::Load && access.space == Space::Global &&
        access.address.uses(mask))
      return &access;
  return nullptr;
}

/// The kernel indexes by an axis along which the launch has one thread.
void checkLacking(const LaunchContext &launch, const Instance &variant, int axis,
                  Findings &findings) {
  const Launch &sizes = variant.launch;
  const Access *store = firstStore(variant.kernel, usesBlock(axis));
  const LaunchSyntax *syntax = launch.configuration.syntax;
  // A grid that is written with fewer axes than its block, for a size that the code leaves open.
  const bool gridLacks = sizes.block[axis].known() > 1 && sizes.grid[axis].is(1) &&
                         quotientOf(sizes.grid[0]) && syntax && !syntax->gridTexts[axis].isArgument;
  if (!(sizes.block[axis].is(1) || gridLacks) || !store || !store->address.uses(usesThread(axis)))
    return;
  const char letter = "xyz"[axis];
  const std::optional<AxisCoverage> coverage = coverageOf(variant, axis);
  if (!coverage || isPartOfSeveral(sizes, *launch.configuration.kernel, *launch.configuration.unit,
                                   axis, *coverage))
    return;
  if (gridLacks && !isCallersSize(withoutCasts(coverage->bound), sizes))
    return;
  const bool skips = !gridLacks && coverage->isOneEach && coverage->perBlock.known() > 1;
  const int64_t reached = gridLacks ? coverage->spread.known().value_or(INT64_MAX) : 1;
  const auto hasMore = [&](const Values &values) {
    return evaluate(coverage->bound, values) > reached;
  };
  const std::optional<Values> witness =
      skips || sizes.grid[axis].is(1)
          ? findWitness(sizes, symbolsOf({&coverage->bound, 1}), {}, hasMore)
          : std::nullopt;
  if (!witness)
    return;
  const char *lacking = skips ? "block has" : (gridLacks ? "grid has" : "grid and the block have");
  const std::string first = gridLacks ? "the first block" : "the first";
  findings
      .atLaunch(
          {Impact::Wrong}, PendingFinding::Cause::WrongGrid, sizes,
          llvm::formatv("the kernel indexes by {0}, but the {1} no {0} axis: {2}only {3} of its "
                        "{4} values of {0} is reached; pass dim3 extents",
                        letter, lacking, withValues(*witness),
                        skips ? "one in every " + toString(coverage->perBlock) : first,
                        evaluate(coverage->bound, *witness).value_or(0)))
      .point(*store, llvm::formatv("this address follows threadIdx.{0} and blockIdx.{0}", letter));
}

/// Without a guard, only the form shows it: a plain 2D index under a launch that is written as 1D.
void checkUnguarded(const LaunchContext &launch, const Instance &variant, Findings &findings) {
  const Launch &sizes = variant.launch;
  const Access *store = firstStore(variant.kernel, usesThread(1));
  const LaunchSyntax *syntax = launch.configuration.syntax;
  if (!store || !sizes.block[1].is(1) || !sizes.grid[1].is(1) || !syntax ||
      syntax->blockTexts[1].isArgument || syntax->gridTexts[1].isArgument ||
      readsIndex(variant.kernel, kUsesGridDim) || !store->context.loops.empty() ||
      store->context.condition.uses(usesBlock(1)))
    return;
  const auto line =
      Polynomial::of(offsetOf(store->address)).linearIn(Expr::leaf(Op::ThreadIdx, Type::U32, 1));
  if (!line || line->first.toExpr().uses(kUsesGeometry))
    return;
  // A thread's x may run on into the next rows, and then a flat launch does all the work.
  const std::optional<int64_t> row = line->first.known();
  const std::optional<int64_t> threads = (sizes.grid[0] * sizes.block[0]).known();
  const bool staysInRow = store->context.condition.uses(usesThread(0)) ||
                          (row && threads && *threads * store->bytes <= *row);
  findings
      .atLaunch(
          {Impact::Wrong, likelyIf(staysInRow)}, PendingFinding::Cause::WrongGrid, sizes,
          "the kernel indexes by threadIdx.y, but the launch is one-dimensional, so y is always 0; "
          "pass dim3 extents")
      .point(*store, "this address follows threadIdx.y");
}

/// The launch has several threads or blocks along an axis that the kernel never looks at.
void checkIgnored(const Instance &variant, int axis, Findings &findings) {
  const Kernel &kernel = variant.kernel;
  const Access *store = firstStore(kernel, kUsesThread | kUsesBlock);
  const auto mayReadIndex = [](const Operation &operation) {
    const auto *warp = std::get_if<WarpOp>(&operation);
    const auto *effect = std::get_if<Effect>(&operation);
    return std::holds_alternative<Opaque>(operation) ||
           std::holds_alternative<Collective>(operation) || (warp && !warp->isShuffle()) ||
           (effect && effect->kind != op::Effect::Kind::Trap);
  };
  // An atomic counter tells threads apart too, and repeated atomics add up.
  const auto isAtomic = [](const Access &access) { return access.kind == AccessKind::Atomic; };
  if (!store || variant.launch.isCooperativeOrClustered ||
      llvm::any_of(kernel.operations, mayReadIndex) || llvm::any_of(kernel.accesses(), isAtomic))
    return;
  for (const auto &[part, extent, mask, variable] :
       {std::tuple("block", variant.launch.block[axis], usesThread(axis), "threadIdx"),
        std::tuple("grid", variant.launch.grid[axis], usesBlock(axis), "blockIdx")}) {
    const std::optional<Quotient> quotient = quotientOf(extent);
    const bool coversSize =
        quotient && quotient->divisor == Polynomial::of(variant.launch.block[axis]);
    if (!(extent.known() > 1 || coversSize) || readsIndex(kernel, mask))
      continue;
    findings
        .atLaunch(
            {Impact::Wrong}, PendingFinding::Cause::WrongGrid, variant.launch,
            llvm::formatv("{0}.{1} is {2}, but the kernel never reads {3}.{1}, so its {4} along "
                          "{1} all repeat the same work",
                          part, "xyz"[axis], toString(extent), variable,
                          mask == usesThread(axis) ? "threads" : "blocks"))
        .point(*store, "they all write this");
  }
}

} // namespace

void checkDimensionMismatch(const LaunchContext &launch, Findings &findings) {
  for (const Instance &variant : launch.bounds().variants()) {
    if (launch.isSingleBlock() && launch.block == Shape())
      continue;
    for (int axis = 1; axis < 3; ++axis)
      checkLacking(launch, variant, axis, findings);
    checkUnguarded(launch, variant, findings);
    for (int axis = 0; axis < 3; ++axis)
      checkIgnored(variant, axis, findings);
  }
}

} // namespace cudalaunch
