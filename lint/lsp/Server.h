#pragma once

#include "lint/driver/Options.h"

namespace cudalaunch {

/// Speaks the Language Server Protocol on stdin and stdout. Returns the exit status.
int serveEditor(const Options &options);

} // namespace cudalaunch
