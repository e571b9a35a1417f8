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
      llvm::formatv("{0} leaves {1} of the 32 lanes of every warp idle; use a block of {2}",
                    describe(block), kWarpSize - block.threads(),
                    block.y * block.z > 1 ? "32x8" : "256"));
}

} // namespace cudalaunch
