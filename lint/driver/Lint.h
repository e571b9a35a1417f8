// One run of the linter, from paths to the report that the user is to see.
#pragma once

#include "lint/driver/Options.h"
#include "lint/workspace/Filters.h"

namespace cudalaunch {

/// `analyze` for one unit, in this process, with the workspace's settings for each file.
Report analyzeIn(Workspace &workspace, const std::string &input, Unit unit,
                 const AnalysisOptions &options);

struct Outcome {
  Report report;
  Hidden hidden;
};

/// Fails when a config, a database, a baseline or the revision cannot be used. What goes wrong with
/// single sources is among the report's failures.
llvm::Expected<Outcome> lintFiles(const Options &options, Workspace &workspace);

} // namespace cudalaunch
