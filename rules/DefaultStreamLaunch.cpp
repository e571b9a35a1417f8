#include "rules/Rules.h"

namespace cudalaunch {
namespace {

using Kind = HostEvent::Kind;

/// The nearest work on a stream in one direction, unless the host waits for the GPU in between.
const HostEvent *streamWorkNear(const HostProgram::Function &function, size_t from, int direction) {
  const std::vector<HostEvent> &events = function.facts->events;
  for (size_t index = from + direction; index < events.size(); index += direction) {
    const HostEvent &event = events[index];
    if (areAlternatives(event, events[from]))
      continue;
    const bool usesStream = event.kind == Kind::Launch || event.kind == Kind::GraphLaunch ||
                            event.kind == Kind::StreamWork ||
                            (event.kind == Kind::Wait && direction > 0);
    if (usesStream && event.isOnOwnStream)
      return &event;
    if (function.effects[index].blocker || function.effects[index].recordsEvent)
      return nullptr;
  }
  return nullptr;
}

} // namespace

void checkDefaultStreamLaunch(const HostProgram &, const HostProgram::Function &function,
                              std::vector<Finding> &findings) {
  const HostFunction &facts = *function.facts;
  for (const auto [index, event] : llvm::enumerate(facts.events)) {
    if (event.kind != Kind::Launch || !event.subject.empty())
      continue;
    const HostEvent *before = streamWorkNear(function, index, -1);
    const HostEvent *other = before ? before : streamWorkNear(function, index, 1);
    if (!other && facts.idleStream.empty())
      continue;
    const char *use = "has the stream";
    if (other)
      use = other->kind == Kind::Wait ? "then waits for" : "queues other work on";
    Finding &finding = findings.emplace_back(
        Finding{.rule = {},
                .impact = Impact::Wrong,
                .confidence = Confidence::Likely,
                .location = event.location,
                .message = llvm::formatv(
                    "this launch runs on the default stream, though the function {0} '{1}', so "
                    "it either stalls other streams or races with that one; pass the stream {2}",
                    use, other ? other->subject : facts.idleStream,
                    event.name.empty() ? "fourth between <<< and >>>" : "to " + event.name)});
    if (other)
      finding.related.push_back({other->location, "this is on the stream"});
  }
}

} // namespace cudalaunch
