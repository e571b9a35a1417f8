#include "rules/Rules.h"
#include "rules/support/Recommendation.h"

namespace cudalaunch {

void checkPartialWarp(const LaunchContext &launch, Findings &findings) {
  if (!launch.block)
    return;
  const Shape &block = *launch.block;
  const int64_t threads = block.threads();
  if (threads < kWarpSize || threads % kWarpSize == 0 || threads > kMaxBlockThreads)
    return;
  const int64_t lanes = block.warps() * kWarpSize;
  // The kernel itself then asks for just this block.
  const bool isDeliberate = launch.kernel().maxThreads == threads;
  // A few idle lanes do not pay for reworking a kernel that is built around its block.
  constexpr int64_t kFewOfAll = 5;
  const bool isMild = kFewOfAll * (lanes - threads) < lanes && launch.kernel().has<Barrier>();
  const Shape next = block.x == threads ? Shape{lanes} : Shape{kWarpSize, block.warps()};
  PendingFinding &pending = findings.atBlock(
      {slowIf(!isDeliberate && !isMild), Confidence::Certain},
      llvm::formatv(
          "{0} leaves {1} lanes of its last warp idle, "
          "{2:P0} of all; {3}",
          describe(block), lanes - threads,
          static_cast<double>(lanes - threads) / static_cast<double>(lanes),
          useOrRework(launch, "a multiple of 32, such as " + bestBlockOr(launch, next).text())));
  recommendBlock(pending, launch);
}

} // namespace cudalaunch
