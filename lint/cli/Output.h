#pragma once

#include "lint/driver/Lint.h"

namespace cudalaunch {

/// Writes the report to stdout in the options' format, and for GitHub also to the step's summary.
llvm::Error writeOutcome(const Outcome &outcome, const Options &options);

} // namespace cudalaunch
