// Ends what is left of a program after a replay has ended one of its processes. The others may wait
// for that one for ever, or hold what the next run needs.
#pragma once

#include <string>

namespace cudalaunch::check {

/// Ends the processes that were started with `setting` (`NAME=value`) in their environment, and
/// their descendants: with SIGTERM, and two seconds later with SIGKILL.
void endProcessesWith(const std::string &setting);

} // namespace cudalaunch::check
