#include "lint/model/bounds/Witness.h"
#include "lint/model/warp/Reduction.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

struct Breakage {
  Location location;
  std::string message;
  std::optional<Expr> array = {};
};

/// A block with which the reduction is right. That there is one shows that it is a reduction.
std::optional<int64_t> rightBlockFor(const Kernel &kernel, const Reduction &reduction,
                                     Shape block) {
  for (const int64_t threads : {256, 128, 512, 1024, 64, 32, 16}) {
    block.x = threads;
    const std::optional<Folding> folding =
        block.threads() <= kMaxBlockThreads ? fold(kernel, reduction, block) : std::nullopt;
    if (folding && folding->isRight())
      return threads;
  }
  return std::nullopt;
}

std::optional<Breakage> brokenReduction(const Kernel &kernel, const Shape &block) {
  // Code that is not modelled may fill or fold the array too.
  if (kernel.has<Opaque>() || llvm::any_of(kernel.all<Effect>(), [](const Effect &effect) {
        return effect.kind == op::Effect::Kind::Memory;
      }))
    return std::nullopt;
  for (const SharedArray &array : kernel.sharedArrays) {
    const std::optional<Reduction> reduction = reductionIn(kernel, array);
    const std::optional<Folding> folding =
        reduction ? fold(kernel, *reduction, block) : std::nullopt;
    const std::optional<int64_t> right =
        folding && !folding->isRight() ? rightBlockFor(kernel, *reduction, block) : std::nullopt;
    if (right)
      return Breakage{
          reduction->steps.front()->location,
          llvm::formatv("the reduction over '{0}' {1} with a {2}; use a block that it suits, "
                        "such as {3}",
                        array.name,
                        folding->lost > 0 ? std::string("leaves out some threads' values")
                                          : llvm::formatv("reads {0} elements that no thread wrote",
                                                          folding->unwritten)
                                                .str(),
                        describe(block), *right),
          array.root};
  }
  return std::nullopt;
}

std::optional<Breakage> brokenCollective(const Kernel &kernel, const Shape &block) {
  for (const Collective &collective : kernel.all<Collective>())
    if (collective.threads > 0 && collective.threads != block.threads() &&
        !collective.context.condition.uses(kUsesThread | kUsesBlockDim))
      return Breakage{collective.location,
                      llvm::formatv("{0} is made for a block of {1} threads, but the launch has a "
                                    "{2}; give both the same size",
                                    collective.name, collective.threads, describe(block))};
  return std::nullopt;
}

std::optional<Breakage> brokenShuffle(const Kernel &kernel, const Shape &block) {
  const int64_t lanes = block.threads() % kWarpSize;
  Execution execution(kernel, {block, {}}, Guesses::Kind::Aligned);
  const Point last{.warp = block.warps() - 1};
  for (const WarpOp &shuffle : kernel.all<WarpOp>()) {
    const bool isDown = shuffle.kind == op::WarpOp::Kind::ShuffleDown;
    if (lanes == 0 || !shuffle.mask.is(UINT32_MAX) || shuffle.width.known() <= 0 ||
        shuffle.isResultGuarded || (!isDown && shuffle.kind != op::WarpOp::Kind::ShuffleXor))
      continue;
    // A guard on the size of the problem lets the first block pass.
    const LaneMask active = shuffle.context.condition.uses(kUsesData | kUsesLoad)
                                ? 0
                                : execution.mayHold(shuffle.context.condition, last);
    const Lanes &distances = execution.valuesAt(shuffle.lane, last);
    for (int lane = 0; lane < lanes; ++lane) {
      const int64_t source = isDown ? lane + distances.values[lane] : lane ^ distances.values[lane];
      if (hasLane(active & ~distances.unknown & ~distances.guessed, lane) && source >= lanes &&
          source / shuffle.width.value() == lane / shuffle.width.value())
        return Breakage{
            shuffle.location,
            llvm::formatv("a {0} leaves {1} lanes in its last warp, but {2} with a full mask "
                          "reads lane {3}; use a multiple of 32",
                          describe(block), lanes, shuffle.name, source)};
    }
  }
  return std::nullopt;
}

} // namespace

void checkBlockSizeAssumption(const LaunchContext &launch, Findings &findings) {
  if (launch.bounds().variants().empty())
    return;
  const Instance &variant = launch.bounds().variants().front();
  const std::vector<Expr> symbols = symbolsOf(variant.launch.block);
  const bool cooperates = llvm::any_of(variant.kernel.operations, cooperatesThrough);
  if (!cooperates ||
      !llvm::all_of(symbols, [&](const Expr &one) { return isCallersSize(one, variant.launch); }))
    return;
  std::optional<Breakage> broken;
  const auto breaks = [&](const Values &values) {
    const std::optional<Shape> block = shapeOf(variant.launch).with(values).block();
    if (!block || block->threads() == 1)
      return false;
    const Kernel kernel = variant.with(values).kernel;
    broken = brokenReduction(kernel, *block);
    broken = broken ? broken : brokenShuffle(kernel, *block);
    broken = broken || !values.empty() ? broken : brokenCollective(kernel, *block);
    return broken.has_value();
  };
  // A block that a caller passes as it is, is the caller's to get right.
  const bool isPassedIn = llvm::any_of(variant.launch.block, [&](const Expr &extent) {
    return withoutCasts(extent).op() == Op::Input &&
           llvm::none_of(variant.launch.arguments, [&](const auto &one) {
             return withoutCasts(one.second) == withoutCasts(extent);
           });
  });
  const std::optional<Values> witness =
      isPassedIn ? std::nullopt : findWitness(variant.launch, symbols, {100, 300}, breaks);
  if (!witness || !broken)
    return;
  PendingFinding &pending = findings.atLaunch({Impact::Wrong, likelyIf(witness->empty())},
                                              PendingFinding::Cause::WrongShape, variant.launch,
                                              withValues(*witness) + broken->message);
  pending.finding.related.push_back({broken->location, "this assumes another block"});
  pending.array = broken->array;
}

} // namespace cudalaunch
