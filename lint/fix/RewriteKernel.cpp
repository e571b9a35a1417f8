// The rewrites that pay, each with the edits of every launch of its kernel.
#include "lint/fix/Transform.h"
#include "lint/rewrite/Relaunch.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace cudalaunch {
namespace {

constexpr size_t kMaxRewrites = 3, kMaxLaunches = 64;
/// A rewrite asks more of its reader than another block does.
constexpr double kMinGain = 1.2;

bool matches(const LaunchViews &views) {
  const Configuration &configuration = views.launch.configuration;
  return configuration.site && configuration.kernel && configuration.kernel->outline &&
         (!configuration.kernel->loops.empty() || !views.traffic.uncoalesced().empty() ||
          llvm::any_of(configuration.kernel->accesses(),
                       [](const Access &one) { return one.kind == AccessKind::Atomic; }));
}

/// Counting a variant's work takes long, so only those with a cause are counted.
bool hasCause(const Proposals &proposals, const Rewrite &rewrite) {
  const Gpu &gpu = proposals.launch.gpu();
  const bool isUncoalesced =
      llvm::any_of(proposals.traffic.uncoalesced(), [&](const UncoalescedAccess &one) {
        return llvm::is_contained(rewrite.places, one.access->location);
      });
  const bool hasFewThreads =
      proposals.cost.workload().blocks * static_cast<double>(proposals.concrete.block.threads()) <
      gpu.sms * gpu.architecture.threadsPerSm / 4.0;
  switch (rewrite.remedy) {
  case Rewrite::Remedy::Coalescing:
    return isUncoalesced;
  case Rewrite::Remedy::MoreThreads:
    return hasFewThreads;
  case Rewrite::Remedy::Both:
    return isUncoalesced || hasFewThreads;
  default:
    return true;
  }
}

std::optional<double> timeWith(const Proposals &proposals, const Rewrite &rewrite,
                               const ConcreteLaunch &sized) {
  const Shape grid = rewrite.relaunch.gridFor(sized.grid);
  if (grid.x > kMaxGridExtents[0])
    return std::nullopt;
  return costOf(sized.workload(rewrite.model(sized), rewrite.relaunch.block.value_or(sized.block),
                               grid),
                {}, proposals.launch.gpu())
      .microseconds;
}

/// Collects what each launch of the kernel adds to a rewrite.
class Followers {
public:
  Followers(const Rewrite &rewrite, Candidate &candidate)
      : rewrite_(rewrite), candidate_(candidate), conditions_(rewrite.conditions) {}

  void add(const Configuration &one) {
    if (!candidate_.obstacle.empty() || !one.site)
      return;
    const Kernel &kernel = *one.kernel;
    const Location &place = one.site->location;
    std::string obstacle =
        ++launches_ > kMaxLaunches || one.isOneOfTooMany ? "is one of too many" : obstacleIn(one);
    if (!obstacle.empty())
      candidate_.obstacle = llvm::formatv(
          "the launch at {0}:{1} {2}", llvm::sys::path::filename(place.file), place.line, obstacle);
    else if (kernel.isAddressTaken && rewrite_.dependsOnLaunch)
      candidate_.obstacle = "the code takes the kernel's address";
    auto &[mentions, sites] = uses_[one.kernelUnit];
    mentions = kernel.mentions;
    if (one.unit == one.kernelUnit)
      sites.insert(one.site->id);
    if (one.mayHaveOtherCallers && rewrite_.dependsOnLaunch && one.syntax &&
        llvm::any_of(one.syntax->block, [](const Expr &extent) { return extent.uses(kUsesInput); }))
      conditions_.emplace_back("its other callers choose such blocks too");
  }

  void finish() {
    if (candidate_.obstacle.empty() && rewrite_.dependsOnLaunch &&
        llvm::any_of(llvm::make_second_range(uses_),
                     [](const auto &use) { return use.first > std::ssize(use.second); }))
      candidate_.obstacle = "code that was not analysed may launch the kernel too";
    std::set<std::string> told;
    std::erase_if(conditions_, [&](const std::string &one) { return !told.insert(one).second; });
    candidate_.condition =
        conditions_.empty() ? "the kernel is free of races" : llvm::join(conditions_, " and ");
    if (!candidate_.obstacle.empty())
      return;
    candidate_.edits = rewrite_.edits;
    for (const std::vector<Edit> &edits : llvm::make_second_range(bySite_))
      llvm::append_range(candidate_.edits, edits);
  }

private:
  std::string obstacleIn(const Configuration &one) {
    const std::optional<Shape> block = shapeOf(one.launch).block();
    if (!one.kernel->outline || (rewrite_.dependsOnLaunch && (!block || one.isOnlyRecorded)))
      return "has a block or a kernel that the code does not show";
    for (const Launch &launch :
         llvm::concat<const Launch>(llvm::ArrayRef(one.launch), one.repeats)) {
      const std::vector<Rewrite> all =
          rewritesOf(*one.kernel, launch, block.value_or(Shape{1}), rewrite_.description);
      const auto own = std::ranges::find(all, rewrite_.description, &Rewrite::description);
      if (own == all.end() || own->edits != rewrite_.edits || !own->refusal.empty() ||
          !own->obstacle.empty())
        return "needs another rewrite";
      if (!launch.sharedBytes.is(0) && llvm::any_of(own->edits, [](const Edit &edit) {
            return llvm::StringRef(edit.replacement).contains("__shared__");
          }))
        return "asks for shared memory, which the rewrite needs too";
      llvm::append_range(conditions_, own->conditions);
      llvm::Expected<std::vector<Edit>> edits = editsFor(own->relaunch, one);
      if (!edits)
        return toString(edits.takeError());
      if (bySite_.try_emplace(one.site, *edits).first->second != *edits)
        return "has several blocks, which need different edits";
    }
    return "";
  }

  const Rewrite &rewrite_;
  Candidate &candidate_;
  std::vector<std::string> conditions_;
  size_t launches_ = 0;
  std::map<const Site *, std::vector<Edit>> bySite_;
  /// For each file that holds the kernel: how often it names it, and its launches.
  std::map<const FileFacts *, std::pair<int, std::set<uint64_t>>> uses_;
};

void propose(Proposals &proposals) {
  const Configuration &configuration = proposals.launch.configuration;
  const ConcreteLaunch &concrete = proposals.concrete;
  const std::vector<Rewrite> all =
      rewritesOf(*configuration.kernel, configuration.launch, concrete.block);
  std::vector<std::pair<double, const Rewrite *>> paying;
  for (const Rewrite &rewrite : all) {
    if (!hasCause(proposals, rewrite))
      continue;
    if (!rewrite.refusal.empty())
      for (const Location &place : rewrite.places)
        proposals.refusals.try_emplace(place, rewrite.refusal);
    else if (const std::optional<double> time = timeWith(proposals, rewrite, concrete);
             time && proposals.now >= kMinGain * *time)
      paying.emplace_back(*time, &rewrite);
  }
  // Another transform's precondition is not what stands in the way of one that fits.
  for (const Rewrite &rewrite : all)
    if (rewrite.refusal.empty() && rewrite.remedy != Rewrite::Remedy::Other)
      for (const Location &place : rewrite.places)
        proposals.refusals.erase(place);
  // The variants that come first are the simpler ones, and win a near tie.
  constexpr double kTie = 0.02;
  const auto rankOf = [&](const std::pair<double, const Rewrite *> &one) {
    return one.first * (1 + kTie * static_cast<double>(one.second - all.data()));
  };
  std::ranges::stable_sort(paying, {}, rankOf);
  for (const auto &entry : llvm::ArrayRef(paying).take_front(kMaxRewrites)) {
    const Rewrite &rewrite = *entry.second;
    Candidate &candidate = proposals.add(
        Candidate::Kind::Rewrite, rewrite.description,
        rewrite.relaunch.block.value_or(concrete.block), rewrite.relaunch.gridFor(concrete.grid),
        entry.first,
        [&](const ConcreteLaunch &sized) { return timeWith(proposals, rewrite, sized); });
    proposals.ranked.back().first = rankOf(entry);
    candidate.transform = rewrite.transform;
    candidate.places = rewrite.places;
    if (const std::optional<double> gain = candidate.predictedSpeedup;
        gain && llvm::any_of(concrete.kernel.accesses(), [&](const Access &one) {
          return one.kind == AccessKind::Atomic &&
                 llvm::is_contained(rewrite.places, one.location) &&
                 one.context.condition.uses(kUsesData | kUsesLoad);
        })) {
      candidate.predictedSpeedup.reset();
      candidate.speedupRange = {std::max(1.0, *gain * kFewPass), *gain};
      candidate.dependsOn = "how many threads pass the test";
    }
    candidate.reordersFloats = rewrite.reordersFloats;
    candidate.obstacle = rewrite.obstacle;
    if (rewrite.relaunch.blocks == 0)
      candidate.gridFactor = rewrite.relaunch.factor;
    Followers followers(rewrite, candidate);
    proposals.forEachLaunchOfKernel([&](const Configuration &one) { followers.add(one); });
    followers.finish();
  }
}

} // namespace

const Transform kRewriteKernel{Candidate::Kind::Rewrite, true, matches, propose};

} // namespace cudalaunch
