#include "rules/Rules.h"

namespace cudalaunch {
namespace {

bool blockIsDividedByGrid(const Launch &launch) {
  const std::optional<Quotient> quotient = quotientOf(launch.block[0]);
  return (quotient && quotient->divisor == Polynomial::of(launch.grid[0])) ||
         llvm::is_contained(llvm::map_range(launch.suspicions,
                                            [](const SuspiciousConfig &one) { return one.kind; }),
                            SuspiciousConfig::Kind::Swapped);
}

} // namespace

void checkSwappedLaunchArguments(const LaunchContext &launch, Findings &findings) {
  const Configuration &configuration = launch.configuration;
  if (launch.bounds().variants().empty())
    return;
  const Instance written{configuration.launch, {}};
  Instance swapped = written;
  std::swap(swapped.launch.grid, swapped.launch.block);
  const std::span<const Excerpt> texts =
      configuration.syntax ? configuration.syntax->configurationTexts : std::span<const Excerpt>();
  const std::optional<Shape> now = written.block(), meant = swapped.block();
  // A grid that suits a block, beside a block that is a count divided by it.
  if (!meant || meant->threads() % kWarpSize != 0 || (now && now->threads() % kWarpSize == 0) ||
      !blockIsDividedByGrid(written.launch))
    return;

  std::string effect = "the block grows with the data, and the launch is refused past 1024 threads";
  if (launch.block)
    effect = llvm::formatv("it asks for blocks of {0} threads{1}", launch.block->threads(),
                           now ? "" : ", and is refused");
  // A fixed number of blocks, each with the threads that its share needs, is legal and may be
  // meant.
  PendingFinding &pending = findings.atLaunch(
      launch.block && !now ? Assessment{Impact::Fatal, Confidence::Certain}
                           : Assessment{Impact::Wrong, likelyIf(!now)},
      PendingFinding::Cause::WrongShape, written.launch,
      "the grid and the block are swapped, so " + effect + "; write <<<grid, block>>>");
  if (!texts.empty())
    pending.offer("swap them", {{texts[0], texts[1].text}, {texts[1], texts[0].text}});
}

} // namespace cudalaunch
