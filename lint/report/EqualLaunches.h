#pragma once

#include "lint/report/Report.h"

namespace cudalaunch {

/// Keeps the first of the launches that have the same site, template, shape, gaps and findings,
/// and names the other instances in it.
void mergeEqualLaunches(Report &report);

} // namespace cudalaunch
