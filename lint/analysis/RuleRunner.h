// Runs the rules on every configuration, with what nvcc and the checker know of it.
#pragma once

#include "lint/analysis/Analysis.h"
#include "lint/model/launch/Configurations.h"

namespace cudalaunch {

/// Lists the launches in the report, and returns the findings as they come, unmerged.
std::vector<Finding> runRules(std::vector<Configuration> configurations, std::vector<Unit> &units,
                              const AnalysisOptions &options, const Cache *cache, Report &report);

} // namespace cudalaunch
