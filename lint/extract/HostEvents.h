#pragma once

#include "lint/extract/Program.h"
#include "lint/facts/Facts.h"

namespace cudalaunch {

/// Adds the user's host functions, and the opt-ins to more shared memory. This reads each body once
/// and follows no call, so that helpers in other files can be joined later.
void extractHostEvents(Program &program, FileFacts &facts);

} // namespace cudalaunch
