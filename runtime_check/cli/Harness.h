// Sources without a `main`: each kernel is launched alone, with the sizes that the linter found.
#pragma once

#include "runtime_check/cli/Options.h"

namespace cudalaunch::check {

/// Fills in what the user gave. Returns what the site still lacks, as a request; empty if nothing.
std::string completeForHarness(Site &site, const Options &options);

} // namespace cudalaunch::check
