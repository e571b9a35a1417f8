#include "rules/Rules.h"

namespace cudalaunch {
namespace {

using Function = HostProgram::Function;

/// Whether something may read the error after the event, here or in a caller.
bool isCheckedAfter(const Function &function, size_t from,
                    std::set<std::pair<const Function *, size_t>> &seen) {
  if (!seen.emplace(&function, from).second)
    return false;
  const HostEvent &start = function.facts->events[from];
  for (const auto [index, event, effects] :
       llvm::enumerate(function.facts->events, function.effects)) {
    const bool isInSameLoop =
        !event.loops.empty() && llvm::is_contained(start.loops, event.loops.front());
    if (effects.mayCheck &&
        ((index > from && !areAlternatives(start, event)) || (isInSameLoop && index != from)))
      return true;
  }
  return function.facts->isIncomplete || llvm::any_of(function.callers, [&](const auto &call) {
           return isCheckedAfter(*call.first, call.second, seen);
         });
}

} // namespace

void checkUncheckedLaunch(const HostProgram &, const Function &function,
                          std::vector<Finding> &findings) {
  // A lambda is called from wherever it is handed to.
  if (function.callers.empty() && function.facts->isLambda)
    return;
  for (const auto [index, event] : llvm::enumerate(function.facts->events))
    if (std::set<std::pair<const Function *, size_t>> seen;
        event.kind == HostEvent::Kind::Launch && !isCheckedAfter(function, index, seen))
      findings.push_back(
          {.rule = {},
           .impact = Impact::Wrong,
           .confidence = Confidence::Possible,
           .location = event.location,
           .message = "nothing reads this launch's error, and a refused launch shows nowhere "
                      "else; check cudaGetLastError() after it",
           .isCommon = true});
}

} // namespace cudalaunch
