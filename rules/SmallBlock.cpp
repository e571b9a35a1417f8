#include "rules/Rules.h"

namespace cudalaunch {

void checkSmallBlock(const LaunchModel &launch, Findings &findings) {
  if (!launch.block || launch.block->threads() >= kWarpSize)
    return;
  const Shape &block = *launch.block;
  if (launch.isSingleBlock() && block.threads() == 1)
    return;
  findings.atBlock(
      Severity::Warning,
      llvm::formatv("block {0} has {1} thread{2}, so {3} of the 32 lanes of every warp "
                    "are idle; use 128 to 256 threads, such as {4}",
                    block.text(), block.threads(), block.threads() == 1 ? "" : "s",
                    kWarpSize - block.threads(), block.y * block.z > 1 ? "32x8" : "256"));
}

} // namespace cudalaunch
