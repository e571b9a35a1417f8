#include "rules/Rules.h"
#include "rules/support/Operators.h"

namespace cudalaunch {
namespace {

using Function = HostProgram::Function;

/// The outermost function of a way to the event on which nothing may set the device. One that is
/// bound for Python goes first.
const Function *unguardedEntry(const Function &function, size_t index,
                               std::set<const Function *> &seen) {
  const std::vector<HostEvent> &events = function.facts->events;
  for (size_t before = 0; before < index; ++before)
    if (function.effects[before].maySetDevice && !areAlternatives(events[before], events[index]))
      return nullptr;
  if (function.facts->isIncomplete || !seen.insert(&function).second)
    return nullptr;
  if (function.facts->isBound || function.callers.empty())
    return function.facts->isLambda ? nullptr : &function;
  const Function *found = nullptr;
  for (const auto &[caller, call] : function.callers)
    if (const Function *entry = unguardedEntry(*caller, call, seen);
        entry && !(found && found->facts->isBound))
      found = entry;
  return found;
}

} // namespace

void checkMissingDeviceGuard(const HostProgram &, const HostProgram::Function &function,
                             std::vector<Finding> &findings) {
  for (const auto [index, event] : llvm::enumerate(function.facts->events)) {
    const Function *owner = event.kind == HostEvent::Kind::Launch ? operatorOf(function) : nullptr;
    std::set<const Function *> seen;
    const Function *entry = owner ? unguardedEntry(function, index, seen) : nullptr;
    if (!entry)
      continue;
    const std::string &tensor = owner->facts->tensor;
    Finding finding{.rule = {},
                    .impact = Impact::Wrong,
                    // A caller in a file that was not read may hold the guard.
                    .confidence = likelyIf(entry->facts->isBound),
                    .location = event.location,
                    .message = llvm::formatv(
                        "{0} makes the device of '{1}' current, so with a tensor on another GPU "
                        "this launch runs "
                        "on the wrong one; start the operator with a device guard",
                        entry->facts->isBound ? "nothing" : "nothing in the files of this run",
                        tensor),
                    .related = {{entry->facts->location, "no guard lies on the way from here"}},
                    .isCommon = true};
    if (const std::optional<Insertion> &start = owner->facts->start) {
      finding.recommendation = {start->start.location, ""};
      finding.fix = {.description = "insert a device guard",
                     .isSafe = false,
                     .edits = {insertStatement(
                         *start, "const at::OptionalDeviceGuard device_guard(at::device_of(" +
                                     tensor + "));")},
                     .mustRemoveFinding = true};
    }
    findings.push_back(std::move(finding));
  }
}

} // namespace cudalaunch
