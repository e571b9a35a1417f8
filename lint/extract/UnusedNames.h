// What a compiler warns of as unused. A fix must add none, since builds make errors of warnings.
#pragma once

#include "lint/extract/Program.h"

namespace cudalaunch {

/// The variables that nothing reads and the static functions that nothing names, in the user's
/// code.
int countUnused(Program &program);

} // namespace cudalaunch
