#pragma once

#include "lint/report/Report.h"

namespace cudalaunch {

/// One finding for each rule, line and subject: the most severe, with the places and launches of
/// all.
std::vector<Finding> merged(std::vector<Finding> findings);

} // namespace cudalaunch
