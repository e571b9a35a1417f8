#include "rules/Rules.h"

#include <llvm/Support/Regex.h>

namespace cudalaunch {
namespace {

using Kind = HostEvent::Kind;
using Function = HostProgram::Function;

bool isReading(const Effects &effects) { return effects.readsClock && !effects.launch; }

/// Whether the code takes the time between two readings, and does not just read the clock twice.
bool arePaired(const Function &function, size_t start, size_t stop) {
  const std::vector<HostEvent> &events = function.facts->events;
  const HostEvent &first = events[start], &second = events[stop];
  static const llvm::Regex kStarts("(start|begin|reset|tic)[^:]*\\(", llvm::Regex::IgnoreCase),
      kStops("(stop|toc)[^:]*\\(", llvm::Regex::IgnoreCase);
  if (kStops.match(first.name) || kStarts.match(second.name))
    return false;
  // A timer's own functions: `timer.start()` and `timer.stop()`, or `tic()` and `toc()`.
  if (first.kind == Kind::Call && second.kind == Kind::Call && first.name != second.name &&
      (first.subject == second.subject || first.subject.empty()))
    return true;
  // A timer that starts when it is made, or a function that is handed the start.
  if (second.kind == Kind::Call && first.name != second.name && first.subject == second.subject)
    return true;
  for (size_t index = stop + 1; index < events.size(); ++index) {
    const HostEvent &event = events[index];
    const bool isDirect = event.subject.empty() && index == stop + 1;
    if (event.kind == Kind::Difference && !first.subject.empty() &&
        ((event.name == first.subject &&
          (isDirect || (!event.subject.empty() && event.subject == second.subject))) ||
         (event.subject == first.subject && event.name == second.subject)))
      return true;
  }
  return false;
}

/// Whether the code goes on to take the whole time too, so that it means to time the queueing.
bool timesBothWays(const Function &function, size_t start, size_t stop) {
  const auto between = llvm::ArrayRef(function.effects).slice(start, stop - start);
  if (llvm::any_of(between, [](const Effects &one) { return one.recordsEvent; }))
    return true;
  const std::vector<HostEvent> &events = function.facts->events;
  bool hasWaited = false;
  for (size_t later = stop + 1; later < events.size() && !function.effects[later].launch; ++later) {
    hasWaited |= events[later].kind == Kind::Wait;
    if (hasWaited && events[later].kind == Kind::Clock &&
        events[later].subject != events[start].subject && arePaired(function, start, later))
      return true;
  }
  return false;
}

void checkStop(const Function &function, size_t stop, std::vector<Finding> &findings) {
  const std::vector<HostEvent> &events = function.facts->events;
  std::optional<size_t> queued;
  bool waitsEarlier = false;
  for (size_t index = stop; index-- > 0;) {
    const Effects &effects = function.effects[index];
    if (areAlternatives(events[index], events[stop]))
      continue;
    if (queued && isReading(effects) && !areAlternatives(events[index], events[*queued]) &&
        arePaired(function, index, stop)) {
      const HostEvent &launch = *function.effects[*queued].pending;
      // The latency of one graph launch is a thing that people measure.
      const bool isOneReplay = launch.kind == Kind::GraphLaunch && launch.loops.empty() &&
                               events[*queued].loops == events[stop].loops;
      Finding &finding = findings.emplace_back(Finding{
          .rule = {},
          .impact = waitsEarlier ? Impact::Minor : Impact::Wrong,
          .confidence = likelyIf(!isOneReplay && !timesBothWays(function, index, stop)),
          .location = launch.location,
          .message =
              "nothing waits for this launch before the clock is read, so the time is that of "
              "queueing it, and a full queue looks like a sudden cliff; call "
              "cudaDeviceSynchronize first, or time with CUDA events",
          .related = {{events[index].location, "the clock starts here"},
                      {events[stop].location, "and is read here"}}});
      if (&launch != &events[*queued])
        finding.related.push_back({events[*queued].location, "launched through this call"});
      return;
    }
    if (!queued && effects.pending)
      queued = index;
    else if (!queued && effects.mayWait)
      return;
    // In a loop that waits in each iteration, only the last launch goes untimed.
    if (queued && effects.mayWait && !events[index].loops.empty() &&
        events[index].loops != events[stop].loops && events[index].loops == events[*queued].loops)
      waitsEarlier = true;
  }
}

} // namespace

void checkUnsynchronizedTiming(const HostProgram &, const Function &function,
                               std::vector<Finding> &findings) {
  for (const auto [index, effects] : llvm::enumerate(function.effects))
    if (isReading(effects) && !effects.mayWait)
      checkStop(function, index, findings);
}

} // namespace cudalaunch
