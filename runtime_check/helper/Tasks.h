// The checker's own work on the GPU. It is a program apart, since it cannot start without a driver,
// and the checker must be able to say so.
#pragma once

#include "runtime_check/core/Card.h"
#include "runtime_check/core/Plan.h"
#include "runtime_check/gpu/Driver.h"

namespace cudalaunch::check {

/// Measures the constants of the linter's cost model.
void calibrate(const Queue &queue, Card &card);

/// Stands in for a missing `main`: launches the site's kernel once, on buffers of varied contents.
/// The site must have all its sizes and values.
void launchAlone(const Queue &queue, const Site &site, const std::vector<std::string> &images);

} // namespace cudalaunch::check
