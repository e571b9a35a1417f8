#pragma once

#include "lint/fix/LaunchFixes.h"

namespace cudalaunch {

/// Adds what `--advise` shows and cudalaunch-check reads.
void addAdvice(const LaunchFixes &views, LaunchReport &report);

/// Ties a measurement to the source that it was taken on.
std::string sourceHashOf(const Kernel &kernel);

/// The launch and the figures of its accesses.
LaunchReport reportOn(const BoundLaunch &launch, const LaunchTraffic &measured);

} // namespace cudalaunch
