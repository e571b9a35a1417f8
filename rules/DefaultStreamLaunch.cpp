#include "rules/Rules.h"
#include "rules/support/Operators.h"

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

const HostEvent *streamWorkAround(const HostProgram::Function &function, size_t index) {
  const HostEvent *before = streamWorkNear(function, index, -1);
  return before ? before : streamWorkNear(function, index, 1);
}

/// A helper that neither waits nor has a stream of its own runs amid its caller's work.
const HostEvent *streamWorkOfCaller(const HostProgram::Function &helper) {
  if (llvm::any_of(helper.effects,
                   [](const Effects &one) { return one.blocker || one.recordsEvent; }))
    return nullptr;
  for (const auto &[caller, call] : helper.callers)
    if (const HostEvent *work = streamWorkAround(*caller, call);
        work && !caller->facts->events[call].isUnderStreamTest)
      return work;
  return nullptr;
}

void reportOperator(const HostEvent &launch, std::vector<Finding> &findings) {
  findings.push_back({.rule = {},
                      .impact = Impact::Wrong,
                      .confidence = Confidence::Likely,
                      .location = launch.location,
                      .message = "this operator launches on the default stream, and not on "
                                 "PyTorch's current one, so it races with "
                                 "the work before and after it under torch.cuda.stream or in "
                                 "a CUDA graph; pass at::cuda::getCurrentCUDAStream()",
                      .isCommon = true});
}

} // namespace

void checkDefaultStreamLaunch(const HostProgram &, const HostProgram::Function &function,
                              std::vector<Finding> &findings) {
  const HostFunction &facts = *function.facts;
  for (const auto [index, event] : llvm::enumerate(facts.events)) {
    if (event.kind != Kind::Launch || event.isUnderStreamTest ||
        !(event.subject.empty() || (event.subject == "0" && event.name.empty())))
      continue;
    // A written 0 is meant, but never suits an operator.
    const HostEvent *near = event.subject.empty() ? streamWorkAround(function, index) : nullptr;
    const bool hasStream = near || (event.subject.empty() && !facts.idleStream.empty());
    if (!hasStream && operatorOf(function)) {
      reportOperator(event, findings);
      continue;
    }
    const HostEvent *other =
        hasStream || !event.subject.empty() ? near : streamWorkOfCaller(function);
    if (!other && !hasStream)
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
                    "this launch runs on the default stream, though {3} {0} '{1}', so "
                    "it either stalls other streams or races with that one; pass the stream {2}",
                    use, other ? other->subject : facts.idleStream,
                    event.name.empty() ? "fourth between <<< and >>>" : "to " + event.name,
                    hasStream ? "the function" : "its caller")});
    if (other)
      finding.related.push_back({other->location, "this is on the stream"});
  }
}

} // namespace cudalaunch
