#include "lint/gpu/Occupancy.h"
#include "lint/model/bounds/Witness.h"
#include "lint/model/launch/Guards.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

using Refusal = std::optional<std::string>;

Refusal emptyExtent(const char *part, const Extents &extents) {
  const auto *zero = llvm::find(extents, 0);
  if (zero == extents.end())
    return std::nullopt;
  return llvm::formatv("{0}.{1} is 0; skip the launch when there is nothing to do", part,
                       "xyz"[zero - extents.begin()]);
}

Refusal blockTooLarge(const LaunchContext &launch, const Extents &block) {
  for (int axis = 0; axis < 3; ++axis)
    if (block[axis] > kMaxBlockExtents[axis])
      return llvm::formatv(
          "block.{0} is {1}, over the limit of {2}; use more blocks of a fixed size", "xyz"[axis],
          block[axis].value_or(0), kMaxBlockExtents[axis]);
  const Shape least{block[0].value_or(1), block[1].value_or(1), block[2].value_or(1)};
  const Kernel &kernel = launch.kernel();
  const int64_t bound = kernel.assumption.empty() ? kernel.maxThreads : 0;
  if (least.threads() > kMaxBlockThreads)
    return "a " + describe(least) + " is over the limit of 1024; use more blocks of a fixed size";
  if (bound > 0 && least.threads() > bound)
    return llvm::formatv("a {0} is over the kernel's __launch_bounds__ of {1}", describe(least),
                         bound);
  const auto fits = [&](int64_t threads) {
    return occupancyOf(launch.gpu().architecture, threads, launch.needs().registers, 0).blocks > 0;
  };
  if (least.threads() == 0 || fits(least.threads()))
    return std::nullopt;
  int64_t most = kMaxBlockThreads;
  while (most > kWarpSize && !fits(most))
    most -= kWarpSize;
  return llvm::formatv("a {0} with {1} registers each does not fit an SM; use at most {2} threads, "
                       "or __launch_bounds__({3})",
                       describe(least), launch.needs().registers.value_or(0), most,
                       least.threads());
}

Refusal gridTooLarge(const Extents &grid, int firstAxis) {
  for (int axis = firstAxis; axis < 3; ++axis)
    if (grid[axis] > kMaxGridExtents[axis])
      return llvm::formatv("grid.{0} is {1}, over the limit of {2}; {3}", "xyz"[axis],
                           grid[axis].value_or(0), kMaxGridExtents[axis],
                           axis == 0 ? "cap the grid, and loop in the kernel"
                                     : "put the long extent along x");
  return std::nullopt;
}

Refusal tooMuchShared(const LaunchContext &launch, const Launch &sized) {
  const std::optional<int64_t> dynamic = sized.sharedBytes.known();
  const int64_t optedIn = sized.sharedLimit.known().value_or(launch.configuration.optedInBytes),
                fixed = launch.staticSharedBytes();
  const int64_t most = launch.gpu().architecture.maxSharedBytes();
  if (dynamic <= 0 || launch.configuration.isInIncompleteCode || !launch.configuration.kernel)
    return std::nullopt;
  const int64_t bytes = std::min<int64_t>(*dynamic, INT64_MAX / 2) + fixed;
  if (bytes > most)
    return llvm::formatv("{0} bytes of shared memory are over the {1} that a block can have on {2}",
                         bytes, most, launch.gpu().name);
  if (optedIn > 0 && dynamic > optedIn)
    return llvm::formatv("{0} bytes of dynamic shared memory are over the {1} that "
                         "cudaFuncSetAttribute allows it",
                         *dynamic, optedIn);
  if (optedIn == 0 && bytes > kDefaultSharedBytes)
    return llvm::formatv("{0} bytes of shared memory are over the default limit of {1}; raise "
                         "cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute",
                         bytes, kDefaultSharedBytes);
  return std::nullopt;
}

Refusal badCluster(const Extents &cluster, const Extents &grid) {
  // Over 8 needs an opt-in, and no GPU has more than this.
  constexpr int64_t kMaxClusterBlocks = 16;
  for (int axis = 0; axis < 3; ++axis)
    if (cluster[axis] > 1 && grid[axis].value_or(0) % cluster[axis].value_or(1) != 0)
      return llvm::formatv(
          "grid.{0} is {1}, which is no multiple of the cluster's {2}; round the grid up",
          "xyz"[axis], grid[axis].value_or(0), cluster[axis].value_or(0));
  const int64_t blocks =
      Shape{cluster[0].value_or(1), cluster[1].value_or(1), cluster[2].value_or(1)}.threads();
  return blocks > kMaxClusterBlocks
             ? Refusal(llvm::formatv("a cluster of {0} blocks is over the limit of {1}", blocks,
                                     kMaxClusterBlocks))
             : std::nullopt;
}

/// All blocks of a cooperative launch must be on the GPU at once.
void checkResidency(const LaunchContext &launch, const Instance &instance, Findings &findings) {
  constexpr int64_t kMostSms = 256;
  const std::optional<Shape> grid = instance.grid();
  const std::optional<Occupancy> occupancy = launch.occupancy();
  if (!instance.launch.isCooperative || !grid || !occupancy ||
      grid->threads() <= occupancy->blocks * launch.gpu().sms)
    return;
  const bool fitsNoGpu = grid->threads() > occupancy->blocks * kMostSms;
  findings.atLaunch(
      {Impact::Fatal, likelyIf(!instance.launch.asksDevice && (fitsNoGpu || launch.gpu().isNamed))},
      PendingFinding::Cause::WrongShape, instance.launch,
      llvm::formatv("the launch is refused: a cooperative launch has {0} blocks, but at most {1} "
                    "are resident at once on {2}; size the grid with "
                    "cudaOccupancyMaxActiveBlocksPerMultiprocessor, and loop in the kernel",
                    grid->threads(), occupancy->blocks * launch.gpu().sms, launch.gpu().name));
}

Refusal overLimit(const LaunchContext &launch, const Launch &sized, int firstGridAxis) {
  const Refusal block = blockTooLarge(launch, extentsOf(sized.block));
  const Refusal grid = block ? block : gridTooLarge(extentsOf(sized.grid), firstGridAxis);
  const Refusal cluster =
      grid ? grid : badCluster(launch.configuration.launch.cluster, extentsOf(sized.grid));
  return cluster ? cluster : tooMuchShared(launch, sized);
}

Refusal empty(const Launch &sized) {
  const Refusal block = emptyExtent("block", extentsOf(sized.block));
  return block ? block : emptyExtent("grid", extentsOf(sized.grid));
}

/// Whether the block is the cap on a value that no caller chooses, such as the device's warp size.
bool isCapOnHiddenValue(const Launch &variant) {
  Values cases;
  for (const Expr &condition : variant.path)
    if (condition.op() == Op::Eq && condition[1].known())
      cases.emplace_back(condition[0], condition[1]);
  return llvm::any_of(variant.path, [&](const Expr &condition) {
    const bool isNegated = condition.op() == Op::Not;
    const Expr test = isNegated ? condition[0] : condition;
    if (test.op() != Op::Lt && test.op() != Op::Le)
      return false;
    const Expr larger = withoutCasts(test[isNegated ? 0 : 1]);
    const std::optional<int64_t> cap = evaluate(test[isNegated ? 1 : 0], cases);
    return cap && llvm::is_contained(extentsOf(variant.block), cap) && larger.op() == Op::Unknown &&
           !isCallersSize(larger, variant);
  });
}

/// Whether the shape comes from a caller, whose values a library may lead past the launch.
bool isCallersChoice(const LaunchContext &launch, const Launch &variant) {
  const LaunchSyntax *syntax = launch.configuration.syntax;
  if (!variant.isDispatchedByLibrary || !syntax)
    return variant.isDispatchedByLibrary;
  const bool isBlock = blockTooLarge(launch, extentsOf(variant.block)) ||
                       emptyExtent("block", extentsOf(variant.block));
  return llvm::any_of(isBlock ? syntax->block : syntax->grid,
                      [](const Expr &extent) { return extent.uses(kUsesInput | kUsesData); });
}

/// Whether the code holds the launch against a limit that it does not show, or the limit is not the
/// same everywhere.
bool mayBeRuledOut(const LaunchContext &launch, const Launch &variant) {
  if (isCallersChoice(launch, variant))
    return true;
  // Nothing shows whether a try block throws, and its handler often picks a smaller launch.
  if (llvm::any_of(variant.path, [](const Expr &condition) {
        const Expr choice = condition.op() == Op::Not ? condition[0] : condition;
        return choice.op() == Op::Unknown && choice.name() == kThrows;
      }))
    return true;
  std::set<int64_t> checked = variant.checkedSizes;
  for (const Expr &condition : variant.path)
    if (const std::optional<int64_t> size = sizeCheckedBy(condition, variant))
      checked.insert(*size);
  const Extents block = extentsOf(variant.block), grid = extentsOf(variant.grid);
  const int64_t threads =
      block[0].value_or(1) * block[1].value_or(1) % INT32_MAX * block[2].value_or(1);
  const auto isChecked = [&](std::optional<int64_t> size) {
    return size > 1 && checked.contains(*size);
  };
  if (blockTooLarge(launch, block))
    return isChecked(threads) || llvm::any_of(block, isChecked) ||
           (variant.asksDevice && launch.configuration.isDispatched && !variant.loops.empty());
  if (gridTooLarge(grid, 0))
    return llvm::any_of(grid, isChecked);
  if (badCluster(variant.cluster, grid))
    return false;

  const int64_t dynamic = variant.sharedBytes.known().value_or(0),
                bytes = dynamic + launch.staticSharedBytes();
  if (variant.sharedLimit.known() && variant.sharedLimit.value() < dynamic)
    return false;
  // The size may be counted in elements or in KiB.
  if (variant.asksDevice || llvm::any_of(checked, [&](int64_t size) {
        return size >= kWarpSize && (dynamic % size == 0 || size == bytes) &&
               dynamic / size <= 1024;
      }))
    return true;
  if (bytes > launch.gpu().architecture.maxSharedBytes())
    return launch.configuration.optedInBytes >= dynamic &&
           bytes <= launch.settings.mostSharedBytesOfTargets;

  // Whoever can name the kernel can raise its limit.
  const Kernel &kernel = launch.kernel();
  if (kernel.isExternal && kernel.isDeclaredElsewhere && !variant.isFromMain)
    return true;
  return variant.followsUnknownCall && (kernel.isExternal || kernel.isAddressTaken ||
                                        kernel.location.file != launch.configuration.unit->path);
}

/// Whether the code asks the device for less shared memory than it then takes, and this GPU has the
/// one and not the other.
bool passesOwnCheck(const LaunchContext &launch, const Launch &variant) {
  const int64_t most = launch.gpu().architecture.maxSharedBytes();
  return variant.leastSharedLimit > 0 && variant.leastSharedLimit <= most &&
         variant.sharedBytes.known() > most - launch.staticSharedBytes();
}

/// A zero on one of several paths may be a variable's start, which no real input leaves in place.
/// It is meant when the kernel is also told that there is nothing to do.
Confidence confidenceOfEmpty(const Launch &whole, const Launch &variant) {
  // The zero that stands in for a member of a null pointer.
  if (llvm::any_of(variant.path, [](const Expr &one) {
        return one.op() == Op::Eq && one[0].type() == Type::Pointer;
      }))
    return Confidence::Possible;
  const bool isAlways =
      llvm::all_of(variant.path, [](const Expr &one) { return one.known().has_value(); });
  if (isAlways || llvm::is_contained(extentsOf(whole.grid), 0))
    return isAlways ? Confidence::Certain : Confidence::Likely;
  const bool hasEmptyInput = llvm::any_of(variant.arguments, [&](const auto &argument) {
    const auto open = whole.arguments.find(argument.first);
    return argument.second.is(0) && argument.second.type() != Type::Pointer &&
           open != whole.arguments.end() && !open->second.known();
  });
  // A parser's zero for a malformed number is chosen by no size.
  const bool isChosenBySize = llvm::all_of(variant.path, [&](const Expr &condition) {
    return llvm::is_contained(whole.path, condition) || !condition.uses(kUsesUnknown);
  });
  return hasEmptyInput && isChosenBySize ? Confidence::Likely : Confidence::Possible;
}

/// A check of the extent itself shows what its author expects it to reach.
Refusal allowedByOwnCheck(const Launch &variant) {
  for (int axis = 1; axis < 3; ++axis) {
    const Expr &extent = variant.grid[axis];
    std::optional<int64_t> allowed;
    for (const Expr &condition : extent.known() ? std::vector<Expr>() : variant.path)
      if (const std::optional<Polynomial> negative = differenceOf(condition))
        if (const std::optional<int64_t> most =
                (Polynomial::of(extent) - *negative - Polynomial(1)).known())
          allowed = std::min(allowed.value_or(INT64_MAX), *most);
    // A check that it fits an `unsigned` is about the conversion, and not about the grid.
    if (allowed > kMaxGridExtents[axis] && allowed <= INT32_MAX &&
        findWitness(
            variant, symbolsOf({&extent, 1}), {kMaxGridExtents[axis] + 1},
            [&](const Values &values) { return evaluate(extent, values) > kMaxGridExtents[axis]; }))
      return llvm::formatv("the launch is refused once grid.{0} is over {1}, but the code lets it "
                           "reach {2}; put the long extent along x",
                           "xyz"[axis], kMaxGridExtents[axis], allowed.value_or(0));
  }
  return std::nullopt;
}

/// What a caller's size can make of the launch, though the code shows no such size.
Refusal possibleRefusal(const LaunchContext &launch, const Launch &variant) {
  std::vector<Expr> symbols = symbolsOfShape(variant, {variant.sharedBytes});
  std::erase_if(symbols, [&](const Expr &symbol) { return !isCallersSize(symbol, variant); });
  Refusal refusal;
  for (const bool isAboutLimits : {true, false}) {
    // A size that overflows on its way is another bug, so grid.x is left out.
    const auto refuses = [&](const Values &values) {
      const Launch sized = shapeOf(variant).with(values).launch;
      const bool hasZero = llvm::any_of(values, [](const auto &one) { return one.second.is(0); });
      refusal = isAboutLimits ? overLimit(launch, sized, 1) : empty(sized);
      return refusal && hasZero != isAboutLimits;
    };
    if (const std::optional<Values> witness = findWitness(
            variant, symbols,
            isAboutLimits ? std::vector<int64_t>{2000, 70000, 1 << 22} : std::vector<int64_t>{0},
            refuses))
      return withValues(*witness) + "the launch is refused: " + refusal.value_or("");
  }
  return std::nullopt;
}

} // namespace

void checkInvalidLaunch(const LaunchContext &launch, Findings &findings) {
  for (const Instance &instance : launch.bounds().variants()) {
    const Launch &variant = instance.launch;
    const auto report = [&](Confidence confidence, std::string message) {
      findings.atLaunch({Impact::Fatal, confidence}, PendingFinding::Cause::WrongShape, variant,
                        std::move(message));
    };
    checkResidency(launch, instance, findings);
    if (const Refusal refusal = overLimit(launch, variant, 0);
        refusal && passesOwnCheck(launch, variant))
      report(Confidence::Likely,
             llvm::formatv("the launch is refused: {0}, and the code only checks for {1}", *refusal,
                           variant.leastSharedLimit));
    else if (refusal)
      report(isCapOnHiddenValue(variant) || mayBeRuledOut(launch, variant) ? Confidence::Possible
                                                                           : Confidence::Certain,
             "the launch is refused: " + *refusal);
    else if (const Refusal zero = empty(variant))
      report(isCallersChoice(launch, variant)
                 ? Confidence::Possible
                 : confidenceOfEmpty(launch.configuration.launch, variant),
             "the launch is refused: " + *zero);
    else if (const Refusal allowed = allowedByOwnCheck(variant))
      report(Confidence::Likely, *allowed);
    else if (const Refusal possible = possibleRefusal(launch, variant))
      findings
          .atLaunch({Impact::Fatal, Confidence::Possible}, PendingFinding::Cause::Risk, variant,
                    *possible)
          .finding.isCommon = llvm::StringRef(*possible).contains(" is 0;");
  }
}

} // namespace cudalaunch
