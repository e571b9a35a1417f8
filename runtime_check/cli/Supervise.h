// Runs a program with the replay library inside it, and again whenever a replay ends it.
#pragma once

#include "runtime_check/core/Plan.h"
#include "runtime_check/core/Process.h"

namespace cudalaunch::check {

struct Supervised {
  /// Of the last run, which no replay ended.
  Exit exit;
  int runs = 0;
};

/// Tells of progress on stderr. The results go into the plan's journal, which must exist.
Supervised supervise(Command command, const Plan &plan, const std::string &library);

/// From now on Ctrl-C ends only the child, so that what was measured is still reported.
void catchInterrupts();
bool wasInterrupted();

} // namespace cudalaunch::check
