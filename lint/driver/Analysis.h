// From parsed units to the report: models every configuration, runs the rules, and merges what
// several configurations or files say about one place.
#pragma once

#include "lint/driver/Units.h"
#include "lint/facts/Report.h"

#include <set>

namespace cudalaunch {

struct AnalysisOptions {
  std::set<std::string> rules;
  unsigned threads = 1;
};

Report analyze(const std::vector<std::string> &inputs, const std::vector<Unit> &units,
               const AnalysisOptions &options);

} // namespace cudalaunch
