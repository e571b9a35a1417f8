// --record: runs a program once, and writes what it launched.
#pragma once

#include "runtime_check/cli/Options.h"

namespace cudalaunch::check {

/// Returns the program's exit status, as a shell would give it.
int recordProgram(const Options &options);

} // namespace cudalaunch::check
