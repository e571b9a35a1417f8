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
    if ((event.kind == Kind::Launch || event.kind == Kind::StreamWork) && !event.subject.empty() &&
        event.subject != "0")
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
    Finding &finding = findings.emplace_back(
        Finding{.rule = {},
                .location = event.location,
                .message = llvm::formatv(
                    "this launch runs on the default stream, though the function {0} '{1}', so "
                    "it either stalls other streams or races with that one; pass the stream "
                    "fourth between the chevrons",
                    other ? "queues other work on" : "has the stream",
                    other ? other->subject : facts.idleStream)});
    if (other)
      finding.related.push_back({other->location, "this is on the stream"});
  }
}

} // namespace cudalaunch
