// Keeps one finding for each cause, among those of one launch.
#pragma once

#include "rules/Findings.h"

namespace cudalaunch {

/// The claims come in the order of the rules.
std::vector<Finding> settle(const Subject &launch, std::deque<Claim> claims);

} // namespace cudalaunch
