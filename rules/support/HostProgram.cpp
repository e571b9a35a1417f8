#include "rules/support/HostProgram.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalaunch {
namespace {

using Kind = HostEvent::Kind;

constexpr int kMaxDepth = 64;
constexpr Effects kNotAvailable{.mayWait = true, .mayCheck = true, .maySetDevice = true};

size_t commonPrefix(const std::string &a, const std::string &b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

} // namespace

HostProgram::HostProgram(llvm::ArrayRef<const FileFacts *> files,
                         std::map<Location, std::vector<const LaunchReport *>> launches)
    : launches_(std::move(launches)) {
  for (const FileFacts *file : files)
    for (const HostFunction &function : file->functions)
      functions_[function.key].push_back({file, &function});
  for (auto &[key, definitions] : functions_)
    for (Function &function : definitions)
      if (summarize(function, 0).launch && !function.facts->isIncomplete)
        launchers_.push_back(&function);
}

llvm::ArrayRef<const LaunchReport *> HostProgram::launchesAt(const Location &site) const {
  const auto found = launches_.find(site);
  return found == launches_.end() ? llvm::ArrayRef<const LaunchReport *>()
                                  : llvm::ArrayRef(found->second);
}

/// A folder of samples holds many programs with the same names. A caller means the nearest.
HostProgram::Function *HostProgram::resolve(const std::string &key, const FileFacts &from) {
  const auto found = functions_.find(key);
  if (found == functions_.end())
    return nullptr;
  Function *best = nullptr;
  for (Function &function : found->second)
    if ((function.file == &from || function.facts->isExternal) &&
        (!best ||
         commonPrefix(function.file->path, from.path) > commonPrefix(best->file->path, from.path)))
      best = &function;
  return best;
}

Effects HostProgram::effectsOf(const HostEvent &event, Function &caller, int depth) {
  switch (event.kind) {
  case Kind::Launch:
  case Kind::GraphLaunch:
    return {.launch = &event, .pending = &event};
  case Kind::Wait:
  case Kind::Copy:
    return {.blocker = &event, .mayWait = true};
  case Kind::MayWait:
    return {.mayWait = true};
  case Kind::SetDevice:
    return {.mayWait = true, .maySetDevice = true};
  case Kind::ErrorCheck:
    return {.mayCheck = true};
  case Kind::Clock:
    return {.readsClock = true};
  case Kind::EventRecord:
    return {.recordsEvent = true};
  case Kind::StreamWork:
  case Kind::Difference:
    return {};
  case Kind::Call:
    break;
  }
  if (event.isStopwatch)
    return {.readsClock = true};
  Function *callee = depth < kMaxDepth ? resolve(event.name, *caller.file) : nullptr;
  if (!callee)
    return kNotAvailable;
  callee->callers.emplace_back(&caller, &event - caller.facts->events.data());
  return summarize(*callee, depth + 1);
}

Effects HostProgram::summarize(Function &function, int depth) {
  // A function that calls itself finds this in place of its summary.
  const auto [entry, added] = summaries_.try_emplace(&function, kNotAvailable);
  if (!added)
    return entry->second;
  Effects all;
  for (const HostEvent &event : function.facts->events) {
    const Effects one = effectsOf(event, function, depth);
    function.effects.push_back(one);
    all.launch = one.launch ? one.launch : all.launch;
    all.pending = one.pending || one.mayWait ? one.pending : all.pending;
    if (one.blocker && event.arms.empty() && event.loops.empty())
      all.blocker = one.blocker;
    all.mayWait |= one.mayWait;
    all.mayCheck |= one.mayCheck;
    all.maySetDevice |= one.maySetDevice;
    all.readsClock |= one.readsClock;
    all.recordsEvent |= one.recordsEvent;
  }
  if (function.facts->isIncomplete) {
    all.pending = nullptr;
    all.mayWait = all.mayCheck = all.maySetDevice = true;
  }
  return entry->second = all;
}

} // namespace cudalaunch
