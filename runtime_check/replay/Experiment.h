// Replays one launch in every planned way, each time from the same memory.
#pragma once

#include "runtime_check/replay/Variant.h"
#include "runtime_check/replay/Watchdog.h"

namespace cudalaunch::check {

struct Subject {
  const Site &site;
  const Settings &settings;
  const Inventory &inventory;
  Call call;
  FindSymbols findSymbols;
  /// The thread that made the launch, and now keeps the time.
  pid_t thread;
};

/// The program's GPU work must be over, and its threads held. Memory is left as it was found, also
/// when this throws the reason why the launch cannot be replayed. If the context is lost, or a
/// restore may have undone a host thread's write, it does not return.
Replay runExperiment(const Subject &subject, std::vector<Trial> trials, Watchdog &watchdog);

} // namespace cudalaunch::check
