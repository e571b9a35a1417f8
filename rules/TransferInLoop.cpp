#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// With fewer iterations than this, the waits add up to little.
constexpr int64_t kManyIterations = 16;
/// So few threads are done in about the time that a blocking call takes.
constexpr double kSmallThreads = 1 << 17;

/// Nothing when the code does not show the size.
std::optional<double> threadsOf(const LaunchReport &launch) {
  double threads = 1;
  for (const std::optional<int64_t> &extent :
       llvm::concat<const std::optional<int64_t>>(launch.grid, launch.block)) {
    if (!extent)
      return std::nullopt;
    threads *= static_cast<double>(*extent);
  }
  double requests = 0;
  for (const AccessReport &access : launch.accesses) {
    if (!access.requestsPerWarp && access.perRequest)
      return std::nullopt;
    requests += access.requestsPerWarp.value_or(1);
  }
  // A thread that loops counts as several.
  constexpr double kFewRequests = 16;
  return threads * std::max(requests / kFewRequests, 1.0);
}

void checkLoop(const HostProgram &program, const HostProgram::Function &function, int loop,
               std::vector<Finding> &findings) {
  const HostLoop &iterations = function.facts->loops[loop];
  const HostEvent *launch = nullptr, *call = nullptr;
  std::vector<std::pair<const HostEvent *, const HostEvent *>> blockers;
  bool isSmall = true;
  for (const auto [event, effects] : llvm::zip(function.facts->events, function.effects)) {
    if (!llvm::is_contained(event.loops, loop))
      continue;
    // A benchmark waits on purpose, and an inner loop of launches makes the iteration long.
    if (effects.readsClock || effects.recordsEvent ||
        (effects.launch && event.loops.back() != loop))
      return;
    if (effects.blocker && event.loops.back() == loop)
      blockers.emplace_back(&event, effects.blocker);
    if (!effects.launch)
      continue;
    launch = effects.launch;
    call = &event;
    isSmall &= !program.launchesAt(launch->location).empty();
    for (const LaunchReport *one : program.launchesAt(launch->location)) {
      if (threadsOf(*one) > kSmallThreads)
        return;
      isSmall &= threadsOf(*one).has_value();
    }
  }
  // A call under a condition of its own, as for a snapshot now and then, is not beside each launch.
  std::erase_if(blockers, [&](const auto &one) { return !call || one.first->arms != call->arms; });
  if (blockers.empty() || (iterations.trips > 0 && iterations.trips < kManyIterations))
    return;
  std::ranges::stable_partition(
      blockers, [](const auto &one) { return one.second->kind == HostEvent::Kind::Copy; });
  const auto [where, blocker] = blockers.front();
  Finding &finding = findings.emplace_back(
      Finding{.rule = {},
              .impact = slowIf(!iterations.endsOnCondition),
              .confidence = likelyIf(isSmall),
              .location = where->location,
              .message = llvm::formatv(
                  "{0} stalls the host in every iteration of this loop, beside a launch that {1} "
                  "short; {2}",
                  blocker->name, isSmall ? "is" : "may be",
                  blocker->kind == HostEvent::Kind::Copy
                      ? "keep the data on the device, and copy once outside the loop"
                      : "launches on one stream keep their order, so wait once after the loop"),
              .related = {{launch->location, "launched here"}}});
  for (const auto &[other, inner] : blockers)
    if (other != where || inner != where)
      finding.related.push_back(
          {inner->location, inner == blocker ? "the call is here" : "this call blocks too"});
}

} // namespace

void checkTransferInLoop(const HostProgram &program, const HostProgram::Function &function,
                         std::vector<Finding> &findings) {
  for (int loop = 0; loop < std::ssize(function.facts->loops); ++loop)
    checkLoop(program, function, loop, findings);
}

} // namespace cudalaunch
