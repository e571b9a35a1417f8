#include "rules/Rules.h"

namespace cudalaunch {

void checkPartialWarp(const LaunchModel &launch, Findings &findings) {
  if (!launch.block)
    return;
  const Shape &block = *launch.block;
  const int64_t threads = block.threads();
  if (threads < kWarpSize || threads % kWarpSize == 0 || threads > kMaxBlockThreads)
    return;
  const int64_t lanes = block.warps() * kWarpSize;
  findings.atBlock(Severity::Warning,
                   llvm::formatv("{0} leaves {1} lanes of its last warp idle, "
                                 "{2:P0} of all; use a multiple of 32, such as {3}",
                                 describe(block), lanes - threads,
                                 static_cast<double>(lanes - threads) / static_cast<double>(lanes),
                                 block.x == threads ? Shape{lanes}.text()
                                                    : Shape{kWarpSize, block.warps()}.text()));
}

} // namespace cudalaunch
