// Keeps one finding for each cause.
#pragma once

#include "rules/support/Findings.h"

namespace cudalaunch {

/// The entries are those of one launch, in the order of the rules.
std::vector<Finding> deduplicate(const LaunchContext &launch, std::deque<PendingFinding> entries);

/// What one rule says of a place under one launch, another need not say under the next.
void dropSuperseded(std::vector<Finding> &findings);

} // namespace cudalaunch
