#include "lint/fix/LaunchFixes.h"

#include <cmath>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace cudalaunch {
namespace {

constexpr std::array kTransforms{&kChangeBlock, &kChangeGrid,    &kSwapAxes,
                                 &kPadTile,     &kRewriteKernel, &kSinglePrecision};

const Transform &transformOf(const Candidate &candidate) {
  return **std::ranges::find(kTransforms, candidate.kind, &Transform::kind);
}

/// What one parse of one build cannot show of a change. Empty if it shows all.
std::string conditionOnUnseenCode(const BoundLaunch &launch, const Transform &transform) {
  const Configuration &site = launch.configuration;
  const Kernel &kernel = launch.kernel();
  if (kernel.has<Opaque>() || site.isInIncompleteCode || !kernel.assumption.empty())
    return "the code that is not modelled allows it";
  for (const std::optional<Remark> &choice :
       {kernel.buildDependence, site.syntax ? site.syntax->buildDependence : std::nullopt})
    if (choice)
      return llvm::formatv("{0} at {1}:{2} allows it in every build", choice->message,
                           llvm::sys::path::filename(choice->location.file), choice->location.line);
  if (site.unit && site.unit->accessesKernelNodes)
    return "the code that reads or sets the parameters of kernel nodes allows it";
  if (kernel.isAddressTaken)
    return "the code that takes the kernel's address allows it";
  return transform.editsKernel && transform.kind != Candidate::Kind::Rewrite &&
                 kernel.mentions > (site.unit == site.kernelUnit ? 1 : 0)
             ? "the kernel's other uses allow it"
             : "";
}

/// A measured time replaces the prediction, and one for a block that was not proposed adds it.
void applyMeasurements(Proposals &proposals, const std::vector<Measurement> &measurements) {
  for (const Measurement &measured : measurements) {
    const auto isIt = [&](const auto &entry) {
      return entry.second.kind == measured.kind && entry.second.block == measured.block &&
             (measured.kind != Candidate::Kind::Rewrite ||
              entry.second.description == measured.description) &&
             (measured.kind != Candidate::Kind::Grid || entry.second.grid[0] == measured.blocks);
    };
    if (measured.speedup < kMinAdvisedSpeedup) {
      std::erase_if(proposals.ranked, isIt);
      continue;
    }
    const Shape block = blockOf(measured);
    const std::optional<Shape> grid =
        measured.kind == Candidate::Kind::Block && !proposals.bounds.independence().dependence
            ? proposals.concrete.gridFor(block)
            : std::nullopt;
    // That it ran shows that its registers fit.
    proposals.safeThreads = std::max(proposals.safeThreads, block.threads());
    if (grid) {
      std::erase_if(proposals.ranked, isIt);
      proposeBlock(proposals, block, *grid,
                   proposals.timeOf(proposals.concrete.workload(block, *grid)));
    }
    if (const auto found = llvm::find_if(proposals.ranked, isIt); found != proposals.ranked.end())
      found->second.measuredSpeedup = measured.speedup;
  }
}

} // namespace

const std::vector<Candidate> &LaunchFixes::candidates() const {
  if (candidates_)
    return *candidates_;
  candidates_.emplace();
  auto matching = llvm::make_filter_range(
      kTransforms, [&](const Transform *one) { return one->matches(*this); });
  if (matching.empty() || !cost.concrete())
    return *candidates_;
  Proposals proposals(*this);
  if (!std::isfinite(proposals.now))
    return *candidates_;
  for (const Transform *transform : matching)
    transform->propose(proposals);
  applyMeasurements(proposals, measurements_);
  refusals_ = std::move(proposals.refusals);
  // Measured ones come first. The order within a kind already prefers the usual shapes.
  std::ranges::stable_sort(proposals.ranked, {}, [](const auto &entry) {
    return std::pair(-entry.second.measuredSpeedup.value_or(0), entry.first);
  });
  for (auto &[rank, candidate] : proposals.ranked) {
    if (const std::string unseen = conditionOnUnseenCode(launch, transformOf(candidate));
        !unseen.empty())
      candidate.condition += (candidate.condition.empty() ? "" : " and ") + unseen;
    if (suitsSiblings_ && candidate.condition.empty() && !candidate.edits.empty() &&
        !suitsSiblings_(candidate))
      candidate.condition = "it suits the other configurations of this launch too";
    if (const Kernel &kernel = launch.kernel(); transformOf(candidate).editsKernel &&
                                                kernel.isExternal &&
                                                candidate.transform != "keep-in-register")
      candidate.sharedKernel = {kernel.location,
                                llvm::StringRef(kernel.name).split('<').first.str()};
    candidates_->push_back(std::move(candidate));
  }
  return *candidates_;
}

std::optional<Candidate> LaunchFixes::splitIntoFields(const RecordSizes &records) const {
  if (!cost.concrete() || !cost.workload().unknownReason.empty())
    return std::nullopt;
  Proposals proposals(*this);
  const auto timeOf = [&](const ConcreteLaunch &sized) {
    return proposals.timeOf(sized.splitIntoFields(records).workload(sized.block, sized.grid));
  };
  if (!std::isfinite(proposals.now))
    return std::nullopt;
  return proposals.add(Candidate::Kind::Rewrite, "one array for each field",
                       proposals.concrete.block, proposals.concrete.grid,
                       timeOf(proposals.concrete), timeOf);
}

std::string LaunchFixes::refusalAt(const Location &place) const {
  candidates();
  return refusals_.contains(place) ? refusals_.at(place) : "";
}

bool LaunchFixes::admits(const Candidate &candidate) const {
  if (!cost.concrete())
    return false;
  if (const Transform &transform = transformOf(candidate); transform.admits)
    return conditionOnUnseenCode(launch, transform).empty() &&
           transform.admits(Proposals(*this), candidate);
  return llvm::any_of(candidates(), [&](const Candidate &own) {
    return own.edits == candidate.edits && own.condition.empty();
  });
}

} // namespace cudalaunch
