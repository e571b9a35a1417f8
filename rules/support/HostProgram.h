// The host functions of all files, joined: what a call does to the GPU, the clock and the error.
#pragma once

#include "lint/report/Report.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalaunch {

/// What one event amounts to, with all that it calls.
struct Effects {
  /// Its last launch, and that launch again if nothing after it may wait.
  const HostEvent *launch = nullptr, *pending = nullptr;
  /// A synchronisation or a blocking copy that is on every path, outside any loop.
  const HostEvent *blocker = nullptr;
  /// Whether it may do so, as code that is not available may.
  bool mayWait = false, mayCheck = false, maySetDevice = false;
  bool readsClock = false, recordsEvent = false;
};

class HostProgram {
public:
  struct Function {
    const FileFacts *file = nullptr;
    const HostFunction *facts = nullptr;
    /// One for each event.
    std::vector<Effects> effects = {};
    /// Each with the index of the call among its events.
    std::vector<std::pair<const Function *, size_t>> callers = {};
  };

  /// The files must outlive it. `launches` maps each site to its configurations.
  HostProgram(llvm::ArrayRef<const FileFacts *> files,
              std::map<Location, std::vector<const LaunchReport *>> launches);

  /// The functions that launch, directly or through others, and are free of compiler errors.
  const std::vector<const Function *> &launchers() const { return launchers_; }
  llvm::ArrayRef<const LaunchReport *> launchesAt(const Location &site) const;

private:
  Function *resolve(const std::string &key, const FileFacts &from);
  Effects effectsOf(const HostEvent &event, Function &caller, int depth);
  Effects summarize(Function &function, int depth);

  std::map<std::string, std::vector<Function>> functions_;
  std::map<const Function *, Effects> summaries_;
  std::vector<const Function *> launchers_;
  std::map<Location, std::vector<const LaunchReport *>> launches_;
};

} // namespace cudalaunch
