#include "rules/Rules.h"

#include <llvm/Support/Regex.h>

namespace cudalaunch {
namespace {

enum class Role : uint8_t { Unclear, Grid, Block };

/// What the name of a lone variable says that it is.
Role roleOf(const Excerpt &argument) {
  static const llvm::Regex kName("^[a-z_0-9:.]+$", llvm::Regex::IgnoreCase),
      kBlock("threads?_?per_?block|^tpb$|^k?(n|num)?_?threads$|block_?(size|dim|shape)|^(dim_?)?"
             "block$",
             llvm::Regex::IgnoreCase),
      kGrid("grid|^bpg$|^k?(n|num)?_?blocks$|block_?count", llvm::Regex::IgnoreCase);
  if (!kName.match(argument.text))
    return Role::Unclear;
  if (kGrid.match(argument.text))
    return Role::Grid;
  return kBlock.match(argument.text) ? Role::Block : Role::Unclear;
}

bool blockIsRoundedUpByGrid(const Launch &launch) {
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
  const Role first = texts.empty() ? Role::Unclear : roleOf(texts[0]);
  const bool namesSay = first == Role::Block && roleOf(texts[1]) == Role::Grid;
  const std::optional<Shape> now = written.block(), meant = swapped.block();
  const bool gridLooksLikeBlock = meant ? meant->threads() % kWarpSize == 0 : first == Role::Block;
  const bool blockLooksRight = now && now->threads() % kWarpSize == 0;
  const bool formSays = first != Role::Grid && blockIsRoundedUpByGrid(written.launch);
  const bool hasEvidence = (formSays && (namesSay || !blockLooksRight)) ||
                           (namesSay && !blockLooksRight && (meant || launch.block));
  if (!gridLooksLikeBlock || !hasEvidence)
    return;

  std::string effect = "the block grows with the data, and the launch is refused past 1024 threads";
  if (launch.block)
    effect = llvm::formatv("it asks for blocks of {0} threads{1}", launch.block->threads(),
                           now ? "" : ", and is refused");
  PendingFinding &pending = findings.atLaunch(
      launch.block && !now ? Severity::Error : Severity::Warning, PendingFinding::Cause::WrongShape,
      written.launch,
      "the grid and the block are swapped, so " + effect + "; write <<<grid, block>>>");
  if (!texts.empty())
    pending.offer("swap them", {{texts[0], texts[1].text}, {texts[1], texts[0].text}});
}

} // namespace cudalaunch
