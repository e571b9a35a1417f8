#pragma once

#include "lint/report/Report.h"

namespace cudalaunch {

/// A launch's numbers and ranked candidates, as lines of plain text for a fixed-width font.
std::string describeLaunch(const LaunchReport &launch);

} // namespace cudalaunch
